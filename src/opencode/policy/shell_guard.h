#pragma once

#include <filesystem>

#include "base/result.h"

// OpenCode asks about the commands that it finds in a shell line, and `cd` does not count. A line
// with none, such as `cd . > file`, meets no rule at all. So a plugin of ours refuses it.
namespace shim::opencode {

inline constexpr const char* kPluginFile = "index.js";

/// Writes the plugin, which serves both 1.x and 2.x, as this folder.
Result<> install_shell_guard(const std::filesystem::path& folder);

}  // namespace shim::opencode
