#pragma once

#include <memory>

#include "app/options.h"
#include "codex/runner/turn_runner.h"
#include "diagnostics/drift/monitor.h"
#include "os/event_loop.h"

namespace shim::app {

/// How a TurnRunner runs the real Codex that `options` name.
codex::TurnRunner::Options runner_options(os::EventLoop& loop, const Options& options);

/// What the toolsets of one process share. Each part is made when a toolset first asks for it.
class Services {
public:
  /// A job's worker compares the working tree itself, for the whole job.
  enum class Role { kServer, kJobWorker };

  Services(os::EventLoop& loop, const Options& options, Role role = Role::kServer)
      : loop_(loop), options_(options), role_(role) {}

  os::EventLoop& loop() { return loop_; }
  const Options& options() const { return options_; }
  codex::TurnRunner& runner();

  /// Has the drift monitor warn of changes that affect this tool.
  void watch_drift_for(const std::string& tool) {
    if (drift_monitor_) drift_monitor_->served_tools.insert(tool);
  }

  /// Ends Codex, if it runs, and waits until it has gone.
  void shut_down();

private:
  os::EventLoop& loop_;
  const Options& options_;
  Role role_;
  std::optional<diagnostics::DriftMonitor> drift_monitor_;
  std::unique_ptr<codex::TurnRunner> runner_;
};

}  // namespace shim::app
