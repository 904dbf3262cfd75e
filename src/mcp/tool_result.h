#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"

namespace shim::mcp {

inline constexpr std::string_view kBadArguments = "bad_arguments";

struct ToolResult {
  /// The text blocks. On an error, Claude Code shows these alone.
  std::vector<std::string> texts;
  /// Left out if null. On success, Claude Code shows this alone.
  json::value structured;
  bool is_error = false;
  /// Sent in `_meta`, so that a failure with no structured content has a code too.
  std::string_view error_code;

  /// `content` as structured content and as text.
  static ToolResult of(json::value content, bool is_error = false);
  static ToolResult failure(std::string cause, std::string_view code = {});
};

json::object to_wire(ToolResult result);

}  // namespace shim::mcp
