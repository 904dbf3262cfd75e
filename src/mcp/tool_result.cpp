#include "mcp/tool_result.h"

namespace shim::mcp {

ToolResult ToolResult::of(json::value content, bool is_error) {
  ToolResult result{.texts = {to_json(content)}, .is_error = is_error};
  result.structured = std::move(content);
  return result;
}

ToolResult ToolResult::failure(std::string cause, std::string_view code) {
  return {.texts = {std::move(cause)}, .is_error = true, .error_code = code};
}

json::object to_wire(ToolResult result) {
  json::object wire;
  auto& blocks = wire["content"].emplace_array();
  for (const auto& text : result.texts) {
    auto& block = blocks.emplace_back(nullptr).emplace_object();
    block["type"] = "text";
    block["text"] = text;
  }
  if (!result.structured.is_null()) wire["structuredContent"] = std::move(result.structured);
  if (result.is_error) wire["isError"] = true;
  if (!result.error_code.empty()) wire["_meta"].emplace_object()["errorCode"] = result.error_code;
  return wire;
}

}  // namespace shim::mcp
