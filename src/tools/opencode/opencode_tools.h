#pragma once

#include <filesystem>
#include <vector>

#include "mcp/tool.h"
#include "os/event_loop.h"

namespace shim::tools::opencode {

/// The four tools, for the project in `directory`. Their records go under `state`.
/// Nothing is read, written or started before the first call.
std::vector<mcp::Tool> opencode_tools(os::EventLoop& loop, std::filesystem::path directory,
                                      std::filesystem::path state);

}  // namespace shim::tools::opencode
