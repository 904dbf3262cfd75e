#pragma once

#include <deque>
#include <functional>
#include <list>
#include <memory>
#include <vector>

#include "codex/config/installation.h"
#include "codex/server/app_server.h"
#include "codex/server/codex_config.h"
#include "codex/server/model_catalog.h"

namespace shim::codex {

/// Our one private app-server. It starts when it is first needed, and again after it exits. All
/// that concerns no thread goes through here: single requests, the config and the list of models.
class Connection {
public:
  struct Options {
    std::function<Result<Installation>()> locate;
    Launcher launcher;
    /// Codex's home, if it is not the default one.
    std::optional<std::filesystem::path> home;
    /// Flags for `codex app-server`.
    std::vector<std::string> flags;
    AppServer::Options server;
  };

  /// An owner that runs no threads can leave these handlers at their defaults.
  struct Handlers {
    AppServerClient::Handlers messages;
    /// Whether a thread has work under way in the server.
    std::function<bool()> is_in_use = [] { return false; };
    /// Whether a thread is opening, running a turn or unloading.
    std::function<bool()> is_busy = [] { return false; };
    /// The server is about to be replaced, which ends its threads' background work.
    std::function<void()> on_replacing = [] {};
    std::function<void(const Installation&)> on_ready = [](const auto& /*codex*/) {};
    std::function<void(const Failure&)> on_start_failed = [](const auto& /*failure*/) {};
    /// A server that had been ready is gone, and its threads with it.
    std::function<void(const Failure&)> on_exit = [](const auto& /*failure*/) {};
    /// A request of `ask` has been answered.
    std::function<void()> on_answered = [] {};
  };

  Connection(Scheduler& scheduler, Options options, Handlers handlers)
      : scheduler_(scheduler), options_(std::move(options)), handlers_(std::move(handlers)) {}

  /// A server that is fit to start work on. If there is none, one is started, and `on_ready` or
  /// `on_start_failed` follows. An outdated server is replaced if nothing runs in it.
  AppServer* for_new_work();

  /// Whether the server must go before another turn begins, because the login has changed or its
  /// program has been removed. It waits for the turns under way, but not for background work.
  bool must_be_replaced() const { return must_be_replaced_ && current() != nullptr; }

  /// The server if it is ready, with no attempt to start one.
  AppServer* current() const { return server_ && server_->ready() ? server_.get() : nullptr; }

  /// Says that a new server would do better than this one, as it would after a new login.
  void mark_outdated() { marked_outdated_ = true; }

  /// Sends one request that belongs to no thread, and starts Codex for it if need be. `done` is
  /// called exactly once, and never from inside this call.
  template <class Params>
  void ask(Params params, std::function<void(OrFailure<ResponseTo<Params>>)> done) {
    const auto send = [params = std::move(params), done](AppServerClient& client,
                                                         std::function<void()> forget) {
      return client.request(params, [done, forget = std::move(forget)](auto answer) {
        forget();
        done(std::move(answer));
      });
    };
    unsent_.push_back({send, done});
    send_requests();
  }

  /// Codex's config for a directory, from every layer as it is now.
  void read_config(const std::filesystem::path& cwd,
                   std::function<void(OrFailure<CodexConfig>)> done);

  ModelCatalog& models() { return models_; }

  /// The version of the server that started last; empty before the first.
  const std::string& version() const { return version_; }

  /// Ends the server, or the attempt to start one. Later work starts another.
  void stop(const Failure& reason);

  /// Ends the server for good. Requests that wait, and later ones, fail with `reason`.
  void close(const Failure& reason);

  bool stopped() const { return !server_ && !next_attempt_.pending(); }
  bool has_requests() const { return !unsent_.empty() || !sent_.empty(); }

private:
  struct Request {
    std::function<Pending(AppServerClient&, std::function<void()> forget)> send;
    std::function<void(Failure)> fail;
  };

  bool in_use() const { return !sent_.empty() || handlers_.is_in_use(); }
  bool outdated() const;
  bool unusable() const;
  void send_requests();
  void fail_requests(const Failure& failure);
  os::Command command() const;
  void attempt();
  void on_ready();
  void on_start_failed(const Failure& failure);
  void on_exit(const Failure& failure);

  Scheduler& scheduler_;
  Options options_;
  Handlers handlers_;
  Installation installation_;
  /// The file that the server runs, with links resolved, and the login that it started with.
  std::filesystem::path program_;
  std::optional<std::string> login_;
  std::string version_;
  std::unique_ptr<AppServer> server_;
  std::unique_ptr<AppServer> exited_;
  bool was_ready_ = false;
  bool stop_asked_ = false;
  bool marked_outdated_ = false;
  bool must_be_replaced_ = false;
  int attempts_ = 0;
  std::optional<Failure> closed_;
  std::deque<Request> unsent_;
  std::list<Pending> sent_;
  ModelCatalog models_{*this};
  Timer next_attempt_;
  Timer disposal_;
  Timer refusal_;
};

}  // namespace shim::codex
