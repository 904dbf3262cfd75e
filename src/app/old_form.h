#pragma once

#include <string>
#include <string_view>

#include "app/command_line.h"

// `[FLAGS] mcp-server [FLAGS]`: a registration of the removed server with only its command changed.
// That server took Codex's global flags and ignored them. Applying them would bring back stale
// models and full access that nobody has asked for since.
namespace shim::app {

inline constexpr std::string_view kOldFormWord = "mcp-server";

/// Takes Codex's flags out of `line`, and gives a sentence that names them; empty if it had none.
std::string drop_ignored_flags(CommandLine& line);

}  // namespace shim::app
