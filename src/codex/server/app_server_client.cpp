#include "codex/server/app_server_client.h"

#include <algorithm>
#include <utility>

#include "base/text.h"

namespace shim::codex {
namespace {

constexpr int kOverloaded = -32001;
constexpr int kMostRetries = 9;
/// Some interrupts are never answered, and must not count against kMostUnanswered for long.
constexpr Duration kUrgentDeadline = 5s;
constexpr rpc::Limits kCodexLimits{.line_in = std::size_t{512} << 20U};

/// The thread that an otherwise unreadable message is about.
std::string thread_of(const json::value& params) {
  const auto about = decode_as<protocol::ThreadClosedNotification>(params);
  return about ? about->thread_id : std::string();
}

}  // namespace

struct AppServerClient::Request {
  Queue* queue;
  std::string_view method;
  json::value params;
  Duration deadline;
  rpc::Peer::OnAnswer on_answer;
  int retries = 0;
  Timer backoff;
};

AppServerClient::AppServerClient(Scheduler& scheduler, rpc::Transport& transport, Handlers handlers,
                                 Duration longest_wait)
    : scheduler_(scheduler),
      handlers_(std::move(handlers)),
      longest_wait_(longest_wait),
      peer_(
          scheduler, transport,
          {.on_request = [this](std::string_view method, const json::value& params,
                                rpc::Reply reply) { on_request(method, params, std::move(reply)); },
           .on_notification =
               [this](std::string_view method, json::value params) {
                 on_notification(method, std::move(params));
               },
           .on_rubbish =
               [this](const rpc::Fault& fault, std::string_view line, rpc::Reply reply) {
                 reply.drop();
                 handlers_.on_rubbish(line.empty() ? fault.message : line);
               }},
          kCodexLimits) {}

Failure AppServerClient::unreadable(std::string_view method, const Error& error) {
  return drift(cat("Codex's answer to ", method, " cannot be read: ", error.message));
}

Pending AppServerClient::enqueue(Queue& queue, std::string_view method, json::value params,
                                 Duration deadline, rpc::Peer::OnAnswer on_answer) {
  auto request = std::make_shared<Request>(Request{
      &queue, method, std::move(params), std::min(deadline, longest_wait_), std::move(on_answer)});
  queue.push_back(request);
  send_what_fits();
  return request;
}

void AppServerClient::send_urgent(std::string_view method, json::value params) {
  const auto place = urgent_pending_.emplace(urgent_pending_.end());
  *place = enqueue(urgent_, method, std::move(params), kUrgentDeadline,
                   [this, place](const rpc::Answer& /*ignored*/) { urgent_pending_.erase(place); });
}

void AppServerClient::close(const std::string& reason) {
  // The owner destroys this object next, so no answer may be left to a timer.
  closing_ = true;
  for (const auto& entry : std::exchange(retrying_, {})) {
    const auto request = entry.lock();
    if (!request || !request->backoff.pending()) continue;
    request->backoff.cancel();
    request->queue->push_back(request);
  }
  peer_.close(reason);
  while (const auto request = take_next()) {
    on_answer(request, rpc::Fault{rpc::Fault::kClosed, reason});
  }
  closing_ = false;
}

std::shared_ptr<AppServerClient::Request> AppServerClient::take_next() {
  for (Queue* from : {&urgent_, &queue_}) {
    while (!from->empty()) {
      auto request = from->front().lock();
      from->pop_front();
      if (request) return request;
    }
  }
  return nullptr;
}

void AppServerClient::send_what_fits() {
  while (!closing_ && unanswered_ < kMostUnanswered) {
    const auto request = take_next();
    if (!request) return;
    ++unanswered_;
    peer_.request(request->method, request->params, request->deadline,
                  [this, wanted = std::weak_ptr(request)](rpc::Answer answer) {
                    --unanswered_;
                    if (const auto still = wanted.lock()) on_answer(still, std::move(answer));
                    send_what_fits();
                  });
  }
}

void AppServerClient::on_answer(const std::shared_ptr<Request>& request, rpc::Answer answer) {
  if (answer || answer.error().code != kOverloaded || request->retries == kMostRetries) {
    request->params = nullptr;
    return std::exchange(request->on_answer, nullptr)(std::move(answer));
  }
  // A refused request did nothing, so it is safe to repeat. The clock's low bits are the jitter.
  const Duration wait = 20ms * (1U << static_cast<unsigned>(request->retries++));
  const Duration jitter(scheduler_.now().time_since_epoch().count() % wait.count());
  std::erase_if(retrying_, [](const auto& entry) { return entry.expired(); });
  retrying_.push_back(request);
  request->backoff =
      scheduler_.after(wait + jitter, lifetime_.guard([this, again = std::weak_ptr(request)] {
        again.lock()->queue->push_back(again);
        send_what_fits();
      }));
}

void AppServerClient::on_notification(std::string_view method, json::value params) const {
  const auto notification = protocol::decode_notification(method, params);
  if (!notification)
    return handlers_.on_undecodable(method, thread_of(params), notification.error());
  // The decoded notification has its own copy of a long answer.
  params = nullptr;
  if (*notification) handlers_.on_notification(**notification);
}

void AppServerClient::on_request(std::string_view method, const json::value& params,
                                 rpc::Reply reply) const {
  auto request = protocol::decode_server_request(method, params);
  if (request && *request) return handlers_.on_request(std::move(**request), std::move(reply));
  // app-server takes an error as a refusal, and goes on.
  reply(rpc::Fault{rpc::Fault::kUnknownMethod, cat("This client does not handle ", method)});
  handlers_.on_refused(method, thread_of(params));
}

}  // namespace shim::codex
