#pragma once

#include "install/plan.h"
#include "os/event_loop.h"

// Makes a planned change. Only Claude Code's own command is used: those of the other clients drop
// comments or settings, or cannot set the time limit.
namespace shim::install {

/// Fails if the file cannot be written, or if the change would alter the rest of it.
Result<> check_change(const Change& change);

/// Saves a private copy of the file, and gives its path; empty if there is no such file yet.
Result<std::filesystem::path> back_up(const Place& place);

/// If this fails, the old entry stays.
Result<> make_change(os::EventLoop& loop, const Change& change);

}  // namespace shim::install
