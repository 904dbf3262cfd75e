#pragma once

#include <deque>
#include <functional>
#include <list>
#include <memory>

#include "base/codec.h"
#include "codex/messages/failure.h"
#include "codex/protocol.h"
#include "rpc/peer.h"

namespace shim::codex {

/// A request in progress. Destroying it silences its callback and, if the request has not been
/// sent yet, makes sure that it never is.
using Pending = std::shared_ptr<void>;

/// The type that an answer is read as. Specialise it for a type derived from a method's params.
template <class Params>
struct ReadAs {
  using Response = typename protocol::MethodOf<Params>::Response;
};

template <class Params>
using ResponseTo = typename ReadAs<Params>::Response;

/// The typed side of a connection to `codex app-server`. It does no I/O of its own.
class AppServerClient {
public:
  /// app-server loses requests when many more are unanswered.
  static constexpr std::size_t kMostUnanswered = 64;
  static constexpr Duration kDeadline = 2min;

  struct Handlers {
    std::function<void(const protocol::Notification&)> on_notification = [](const auto&) {};
    std::function<void(protocol::ServerRequest, rpc::Reply)> on_request = [](const auto&,
                                                                             rpc::Reply) {};
    /// A notification that we use has changed shape. `thread_id` is empty if that is lost too.
    std::function<void(std::string_view method, const std::string& thread_id, const Error&)>
        on_undecodable = [](auto, const auto&, const auto&) {};
    /// A request that we could not read, and have refused.
    std::function<void(std::string_view method, const std::string& thread_id)> on_refused =
        [](auto, const auto&) {};
    std::function<void(std::string_view line)> on_rubbish;
  };

  /// `longest_wait` caps every request's deadline.
  AppServerClient(Scheduler& scheduler, rpc::Transport& transport, Handlers handlers,
                  Duration longest_wait = kDeadline);

  void receive(std::string_view bytes) { peer_.receive(bytes); }

  /// Calls `on_answer` exactly once while the result is kept, and never from inside this call.
  template <class Params>
  [[nodiscard]] Pending request(const Params& params,
                                std::function<void(OrFailure<ResponseTo<Params>>)> on_answer,
                                Duration deadline = kDeadline) {
    using Method = protocol::MethodOf<Params>;
    json::value sent;
    if constexpr (!std::is_same_v<Params, Method>) sent = encoded(params);
    return enqueue(queue_, Method::kName, std::move(sent), deadline,
                   [on_answer = std::move(on_answer)](rpc::Answer answer) {
                     if (!answer) return on_answer(failure_of(answer.error()));
                     auto response = decode_as<ResponseTo<Params>>(*answer);
                     if (!response) return on_answer(unreadable(Method::kName, response.error()));
                     on_answer(std::move(*response));
                   });
  }

  /// Sends a request ahead of those that wait, and ignores its answer.
  template <class Params>
  void send_urgent(const Params& params) {
    send_urgent(protocol::MethodOf<Params>::kName, encoded(params));
  }

  void notify(std::string_view method) { peer_.notify(method); }

  /// Fails every unanswered request before it returns, whether sent, queued or waiting for a retry.
  /// Later requests fail too.
  void close(const std::string& reason);

private:
  struct Request;
  using Queue = std::deque<std::weak_ptr<Request>>;

  static Failure unreadable(std::string_view method, const Error& error);

  Pending enqueue(Queue& queue, std::string_view method, json::value params, Duration deadline,
                  rpc::Peer::OnAnswer on_answer);
  void send_urgent(std::string_view method, json::value params);
  /// Takes the next queued request that is still wanted; null if there is none.
  std::shared_ptr<Request> take_next();
  void send_what_fits();
  void on_answer(const std::shared_ptr<Request>& request, rpc::Answer answer);
  void on_notification(std::string_view method, json::value params) const;
  void on_request(std::string_view method, const json::value& params, rpc::Reply reply) const;

  Scheduler& scheduler_;
  Handlers handlers_;
  Duration longest_wait_;
  rpc::Peer peer_;
  Queue urgent_;
  Queue queue_;
  /// Requests that app-server refused as overloaded. An entry may be out of date.
  Queue retrying_;
  bool closing_ = false;
  std::list<Pending> urgent_pending_;
  std::size_t unanswered_ = 0;
  Lifetime lifetime_;
};

}  // namespace shim::codex
