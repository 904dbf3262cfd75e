#include "app/services.h"

#include "app/command.h"
#include "codex/server/command_sessions.h"
#include "os/system.h"

namespace shim::app {

namespace {

void isolate(codex::TurnRunner::Options& runner, const codex::IsolatedHome& home) {
  runner.defaults.isolated_home = home;
  runner.codex.home = home.folder;
  runner.codex.locate = [home, locate = runner.codex.locate] {
    const auto found = locate();
    return found ? home.enter(*found) : found;
  };
}

}  // namespace

codex::TurnRunner::Options runner_options(os::EventLoop& loop, const Options& options) {
  codex::TurnRunner::Options runner;
  runner.defaults = {.home = options.home(),
                     .cwd = options.cwd,
                     .settings = options.settings,
                     .reread_settings = options.reread_settings,
                     .ceiling = options.ceiling};
  runner.codex.locate = [flag = options.codex_bin] { return codex::locate_codex(flag); };
  runner.codex.launcher = [&loop](const os::Command& command, os::Child::Handlers handlers) {
    codex::CommandSessions::end_on_stop_signals();
    // We bypass npm's launcher, which would raise the limit on open files. macOS's default of 256
    // is too low for Codex.
    os::raise_file_limit();
    return os::start_child(loop, command, std::move(handlers));
  };
  // Codex makes its default home, but refuses a missing one that the variable names.
  if (os::env("CODEX_HOME")) runner.codex.home = runner.defaults.home;
  if (options.isolated_home) isolate(runner, *options.isolated_home);
  runner.codex.flags = options.app_server_flags;
  runner.codex.server = {.events = options.events, .stall = options.stall};
  if (options.idle) runner.idle = runner.idle_with_mcp_state = *options.idle;
  runner.listen = std::bind_front(os::listen_for_wakes, std::ref(loop));
  runner.on_rest = os::release_memory;
  return runner;
}

codex::TurnRunner& Services::runner() {
  if (runner_) return *runner_;
  auto settings = runner_options(loop_, options_);
  if (role_ == Role::kServer) settings.loop_for_git = &loop_;
  drift_monitor_.emplace(loop_,
                         diagnostics::ReportCache(codex::state_folder(settings.defaults.home)),
                         [this](std::string warning) { runner_->warn_all(std::move(warning)); });
  settings.on_codex_started = [this](const codex::Installation& found, const std::string& version) {
    drift_monitor_->on_codex_started(version, {os::own_executable(),
                                               {std::string(background_check_command().name),
                                                "--codex-bin", found.path.string()}});
  };
  runner_ = std::make_unique<codex::TurnRunner>(loop_, std::move(settings));
  return *runner_;
}

void Services::shut_down() {
  if (!runner_) return;
  runner_->shut_down();
  drift_monitor_->stop();
  loop_.run_until([this] { return runner_->at_rest() && drift_monitor_->at_rest(); }, 10s);
}

}  // namespace shim::app
