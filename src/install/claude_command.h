#pragma once

#include "install/plan.h"
#include "os/event_loop.h"

// Changes Claude Code's entries through `claude mcp`, whose writes do not collide with those of a
// running Claude Code.
namespace shim::install {

std::optional<std::filesystem::path> find_claude();

/// If this fails, the old entry stays.
Result<> change_with_claude(os::EventLoop& loop, const std::filesystem::path& claude,
                            const Change& change);

}  // namespace shim::install
