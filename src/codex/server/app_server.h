#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "codex/server/app_server_client.h"
#include "codex/server/command_sessions.h"
#include "os/child.h"

namespace shim::codex {

/// Starts a process. Tests put a scripted app-server behind it.
using Launcher =
    std::function<Result<std::unique_ptr<os::Child>>(const os::Command&, os::Child::Handlers)>;

/// One `codex app-server` process, from its handshake to its exit.
class AppServer : private rpc::Transport {
public:
  struct Options {
    /// Whether to receive the notifications that only the event stream needs.
    bool events = true;
    /// The longest that anything may stall. It caps our shorter limits too.
    Duration stall = 5min;
  };

  struct Handlers {
    AppServerClient::Handlers messages;
    std::function<void()> on_ready;
    /// Called last, when the server and its commands have ended. Calls in flight should report
    /// the failure.
    std::function<void(const Failure&)> on_exit;
    /// Whether anything waits on the server, so that silence is worth a check.
    std::function<bool()> is_needed;
  };

  AppServer(Scheduler& scheduler, Options options, Handlers handlers);

  Result<> start(const Launcher& launcher, const os::Command& command);

  /// Closes the server's input, which makes it stop its commands. Signals follow only if it
  /// lingers.
  void stop(Failure reason);

  /// Ends a server that no longer listens, with its commands.
  void kill(Failure reason);

  bool ready() const { return ready_ && !ending_; }
  /// Whether the server exited by itself before the handshake, which a second try may get past.
  bool died_starting() const { return died_starting_; }
  AppServerClient& client() { return client_; }
  CommandSessions& commands() { return *commands_; }
  const std::string& version() const { return version_; }
  /// The check of the login begins when the server is ready, and runs beside the first requests.
  bool login_checked() const { return login_checked_; }
  /// Calls `then` once the login is checked, which may be now. It never does if the server ends.
  void after_login_check(std::function<void()> then);
  /// Whether the configured provider needs a login that Codex does not have.
  bool lacks_login() const { return lacks_login_; }
  /// Set if the login only seems to be missing: with a broken config, Codex goes by its own
  /// provider.
  const std::optional<Failure>& config_problem() const { return config_problem_; }

private:
  void send(std::string line) override { child_->send(std::move(line)); }

  AppServerClient::Handlers with_own_handlers(AppServerClient::Handlers handlers);
  void start_handshake();
  void on_initialized(OrFailure<protocol::InitializeResponse> response);
  void check_config();
  void end_login_check();
  void on_rubbish(std::string_view line);
  void watch_for_silence();
  void on_exit(const os::ExitStatus& status);
  std::string last_output() const;

  Scheduler& scheduler_;
  Options options_;
  Handlers handlers_;
  AppServerClient client_;
  std::unique_ptr<os::Child> child_;
  std::unique_ptr<CommandSessions> commands_;
  std::string version_;
  std::string stderr_tail_;
  bool ready_ = false;
  bool login_checked_ = false;
  std::vector<std::function<void()>> awaiting_login_;
  bool lacks_login_ = false;
  std::optional<Failure> config_problem_;
  bool died_starting_ = false;
  bool heard_ = false;
  Duration silence_{};
  std::optional<Failure> ending_;
  Pending handshake_;
  Timer watch_;
  Timer escalation_;
  Poll cleanup_;
};

}  // namespace shim::codex
