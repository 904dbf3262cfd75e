#include "tools/legacy/item_shapes.h"

#include <algorithm>
#include <string>
#include <vector>

#include "base/overloaded.h"
#include "base/shell_command.h"
#include "base/text.h"
#include "tools/common/legacy_shapes.h"

namespace shim::tools::legacy {
namespace {

using protocol::ThreadItem;
using Texts = std::vector<std::string>;

template <class Item>
ObjectWriter begin(json::value& out, std::string_view type, const Item& item) {
  return ObjectWriter(out).put("type", type).put("id", item.id);
}

void shape(json::value& out, const ThreadItem::UserMessage& message) {
  std::vector<json::value> content;
  for (const auto& input : message.content) {
    if (const auto* text = std::get_if<protocol::UserInput::Text>(&input.value)) {
      // A prompt is sent as plain text, so it has no elements.
      ObjectWriter(content.emplace_back())
          .put("type", "text")
          .put("text", text->text)
          .put("text_elements", Texts());
    }
  }
  begin(out, "UserMessage", message).put("content", content);
}

void shape(json::value& out, const ThreadItem::AgentMessage& message) {
  std::vector<json::value> content(1);
  ObjectWriter(content.front()).put("type", "Text").put("text", message.text);
  auto item = begin(out, "AgentMessage", message).put("content", content);
  if (message.phase) item.put("phase", message.phase->text());
}

void shape(json::value& out, const ThreadItem::Reasoning& reasoning) {
  begin(out, "Reasoning", reasoning)
      .put("summary_text", reasoning.summary)
      .put("raw_content", reasoning.content);
}

void shape(json::value& out, const ThreadItem::CommandExecution& command) {
  auto item = begin(out, "CommandExecution", command);
  put_command(item, command);
  item.put("status", snake_case(command.status.text()));
}

void shape(json::value& out, const ThreadItem::FileChange& patch) {
  auto item = begin(out, "FileChange", patch).put("changes", changes_by_path(patch.changes));
  if (patch.status != protocol::PatchApplyStatus::kInProgress) {
    item.put("status", snake_case(patch.status.text()));
  }
}

void shape(json::value& out, const ThreadItem::McpToolCall& tool) {
  auto item = begin(out, "McpToolCall", tool)
                  .put("server", tool.server)
                  .put("tool", tool.tool)
                  .put("arguments", tool.arguments)
                  .put("readOnlyHint", tool.read_only_hint)
                  .put("status", tool.status.text());
  if (tool.result) item.put("result", tool_result(tool));
  if (tool.error) item.put("error", json::object{{"message", tool.error->message}});
  put_duration(item, tool.duration_ms);
}

void shape(json::value& out, const ThreadItem::WebSearch& search) {
  auto item = begin(out, "WebSearch", search);
  put_search(item, search);
}

void shape(json::value& out, const ThreadItem::Plan& plan) {
  begin(out, "Plan", plan).put("text", plan.text);
}

void shape(json::value& out, const ThreadItem::ImageView& image) {
  begin(out, "ImageView", image).put("path", file_url(image.path));
}

void shape(json::value& out, const ThreadItem::CollabAgentToolCall& call) {
  begin(out, "CollabAgentToolCall", call)
      .put("tool", snake_case(call.tool.text()))
      .put("status", snake_case(call.status.text()))
      .put("sender_thread_id", call.sender_thread_id)
      .put("receiver_thread_ids", call.receiver_thread_ids)
      .put("prompt", call.prompt)
      .put("model", call.model)
      .put("reasoning_effort", call.reasoning_effort);
}

void shape(json::value& out, const ThreadItem::ContextCompaction& compaction) {
  begin(out, "ContextCompaction", compaction);
}

template <class Other>
void shape(json::value& /*out*/, const Other& /*has_no_shape*/) {}

}  // namespace

json::value item_shape(const ThreadItem& item) {
  json::value out;
  std::visit([&](const auto& one) { shape(out, one); }, item.value);
  return out;
}

std::string file_url(std::string path) {
  // A Windows path starts with its drive.
  if (!path.starts_with('/')) {
    std::replace(path.begin(), path.end(), '\\', '/');
    path = cat("/", path);
  }
  constexpr std::string_view kDigits = "0123456789ABCDEF";
  std::string url = "file://";
  for (const char letter : path) {
    const auto byte = static_cast<unsigned char>(letter);
    const bool plain = byte > ' ' && byte < 0x7F && !contains("\"#%<>?\\`{}", {&letter, 1});
    url += plain ? std::string(1, letter)
                 : std::string{'%', kDigits[byte >> 4U], kDigits[byte & 0xFU]};
  }
  return url;
}

void put_command(ObjectWriter& out, const ThreadItem::CommandExecution& command) {
  out.put("process_id", command.process_id)
      .put("command", argv_of(command.command))
      .put("cwd", file_url(command.cwd))
      .put("parsed_cmd", parsed_commands(command.command_actions));
  if (command.source) out.put("source", snake_case(command.source->text()));
  if (command.status == protocol::CommandExecutionStatus::kInProgress) return;
  // app-server gives empty output as null.
  out.put("aggregated_output", command.aggregated_output.value_or(""))
      .put("exit_code", command.exit_code);
  put_duration(out, command.duration_ms);
}

void put_duration(ObjectWriter& out, std::optional<std::int64_t> milliseconds) {
  if (!milliseconds) return;
  out.put("duration", json::object{{"secs", *milliseconds / 1000},
                                   {"nanos", *milliseconds % 1000 * 1'000'000}});
}

json::value tool_result(const ThreadItem::McpToolCall& tool) {
  json::value result;
  ObjectWriter out(result);
  if (tool.result) {
    out.put("content", tool.result->content)
        .put("structuredContent", tool.result->structured_content)
        .put("_meta", tool.result->meta);
  }
  if (tool.status == protocol::McpToolCallStatus::kFailed) out.put("isError", true);
  return result;
}

void put_search(ObjectWriter& out, const ThreadItem::WebSearch& search) {
  using Action = protocol::WebSearchAction;
  out.put("query", search.query);
  if (!search.action) return;
  json::value action;
  ObjectWriter fields(action);
  const Overloaded describe{
      [&](const Action::Search& asked) {
        fields.put("type", "search").put("query", asked.query).put("queries", asked.queries);
      },
      [&](const Action::OpenPage& page) { fields.put("type", "open_page").put("url", page.url); },
      [&](const Action::FindInPage& find) {
        fields.put("type", "find_in_page").put("url", find.url).put("pattern", find.pattern);
      },
      [&](const auto& /*other*/) { fields.put("type", "other"); }};
  std::visit(describe, search.action->value);
  out.put("action", action);
}

}  // namespace shim::tools::legacy
