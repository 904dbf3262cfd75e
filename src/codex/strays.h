#pragma once

#include <set>
#include <string>

#include "os/orphans.h"

// Codex ends a command by its process group, and so misses whatever has left the group: `timeout`,
// a shell with job control, a daemon. They still carry their thread's id in their environment.
namespace shim::codex {

inline constexpr const char* kThreadVariable = "CODEX_THREAD_ID";

/// Kills what is left of these threads' commands; with no ids, of every thread's.
inline void kill_strays(const std::set<std::string>& thread_ids = {}) {
  os::kill_marked(kThreadVariable, thread_ids);
}

/// To be called before Codex starts. It keeps strays within reach, and makes a stop signal end
/// them.
inline void watch_for_strays() {
  os::adopt_orphans();
  os::kill_marked_on_stop_signals(kThreadVariable);
}

}  // namespace shim::codex
