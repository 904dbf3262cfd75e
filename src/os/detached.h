#pragma once

#include <cstdint>
#include <optional>
#include <string>

// Knowing a detached process again from another process, when its pid may have been reused.
namespace shim::os {

struct ProcessMark {
  std::int64_t pid = 0;
  /// Differs between any two processes that have had this pid.
  std::string birth;

  bool operator==(const ProcessMark&) const = default;
};

/// None if no such process runs. A zombie does not.
std::optional<ProcessMark> mark_of(std::int64_t pid);

inline bool still_runs(const ProcessMark& process) { return mark_of(process.pid) == process; }

/// Asks a process from `start_detached`, and its group, to stop (SIGTERM), if it still runs.
void terminate_detached(const ProcessMark& process);

/// Ends them (SIGKILL), if it still runs.
void kill_detached(const ProcessMark& process);

}  // namespace shim::os
