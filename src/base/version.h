#pragma once

#include <string_view>

namespace shim {

inline constexpr std::string_view kProgramName = "codex-mcp-shim";

std::string_view program_version();

}  // namespace shim
