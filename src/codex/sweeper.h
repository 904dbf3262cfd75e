#pragma once

#include <optional>
#include <set>
#include <string>

#include "codex/app_server.h"

namespace shim::codex {

/// SIGKILL leaves us no time to kill strays. So while loaded threads may have any, a second
/// small process knows their ids, and kills what carries one if its input ends unannounced.
class Sweeper {
public:
  /// `program` must call `sweep_at_end_of_input`. With none, nothing is swept.
  Sweeper(Launcher launcher, std::optional<os::Command> program)
      : launcher_(std::move(launcher)), program_(std::move(program)) {}

  void watch(std::string_view thread_id);

  /// An unloaded thread may go to another process, whose commands are not ours to kill.
  void forget(const std::string& thread_id);

private:
  void announce();

  Launcher launcher_;
  std::optional<os::Command> program_;
  std::set<std::string> threads_;
  std::unique_ptr<os::Child> child_;
};

/// The second process. Each line of its input is the whole list of ids.
void sweep_at_end_of_input();

}  // namespace shim::codex
