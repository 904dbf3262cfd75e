#include "tools/common/approval_message.h"

#include <optional>
#include <string_view>

#include "base/overloaded.h"
#include "base/text.h"
#include "tools/common/legacy_shapes.h"

namespace shim::tools {
namespace {

using ServerQuestion = protocol::McpServerElicitationRequestParams;

std::string line(std::string_view label, const std::optional<std::string>& text) {
  return text && !text->empty() ? cat("\n", label, ": ", *text) : "";
}

/// As JSON, so that a kind of permission that we do not know is shown too.
std::string permissions_line(const json::value& permissions) {
  return line("Permissions", to_json(without_nulls(permissions)));
}

std::string text_of(const protocol::CommandExecutionRequestApprovalParams& request) {
  const auto& network = request.network_approval_context;
  const std::string place = request.cwd ? cat(" in `", *request.cwd, "`") : "";
  std::string text;
  if (network) {
    text = cat("Allow Codex to connect to `", network->host, "` (", network->protocol.text(), ")?",
               line("Command", request.command), line("Directory", request.cwd));
  } else if (request.kind == protocol::CommandExecutionApprovalKind::kWriteStdin) {
    text = cat("Allow Codex to send input to a running command", place, "?",
               line("Input", request.command));
  } else {
    text = cat("Allow Codex to run ",
               request.command ? cat("`", *request.command, "`") : "a command", place, "?");
  }
  if (request.additional_permissions) text += permissions_line(*request.additional_permissions);
  return text + line("Reason", request.reason);
}

std::string text_of(const codex::PatchApproval& patch) {
  using Kind = protocol::PatchChangeKind;
  std::string text = "Allow Codex to apply proposed code changes?";
  for (const auto& change : patch.changes) {
    const auto* update = std::get_if<Kind::Update>(&change.kind.value);
    if (std::holds_alternative<Kind::Add>(change.kind.value)) {
      text += line("Add", change.path);
    } else if (std::holds_alternative<Kind::Delete>(change.kind.value)) {
      text += line("Delete", change.path);
    } else if (update != nullptr && update->move_path) {
      text += line("Move", cat(change.path, " to ", *update->move_path));
    } else {
      text += line("Change", change.path);
    }
  }
  return cat(text, line("Also allow writing under", patch.request.grant_root),
             line("Reason", patch.request.reason));
}

std::string text_of(const protocol::PermissionsRequestApprovalParams& request) {
  return cat("Give Codex more permissions in `", request.cwd, "`?",
             permissions_line(request.permissions), line("Reason", request.reason));
}

std::string text_of(const ServerQuestion& question) {
  const Overloaded asked{[](const protocol::Unknown& /*unknown*/) { return std::string(); },
                         [](const auto& known) { return known.message; }};
  std::string text = cat("About Codex's MCP server `", question.server_name, "`:\n",
                         std::visit(asked, question.value));
  // Codex's own question about a tool call has the arguments in `_meta`, which has no schema.
  const auto* arguments = question.meta ? member(*question.meta, "tool_params") : nullptr;
  return arguments == nullptr ? text : text + line("Arguments", to_json(*arguments));
}

/// The code point at the start of `text`, if it is a control character or changes the direction of
/// writing, and its length.
std::optional<std::pair<unsigned, std::size_t>> hidden_character(std::string_view text) {
  const auto byte = [&](std::size_t at) -> unsigned {
    return at < text.size() ? static_cast<unsigned char>(text[at]) : 0U;
  };
  if (byte(0) == '\n' || byte(0) == '\t') return std::nullopt;
  if (byte(0) < 0x20 || byte(0) == 0x7F) return {{byte(0), 1}};
  if (byte(0) == 0xC2 && byte(1) >= 0x80 && byte(1) < 0xA0) return {{byte(1), 2}};
  if (byte(0) != 0xE2) return std::nullopt;
  const unsigned point = 0x2000U | ((byte(1) & 0x3FU) << 6U) | (byte(2) & 0x3FU);
  const bool turns = (point >= 0x202A && point <= 0x202E) || (point >= 0x2066 && point <= 0x2069);
  return turns ? std::optional(std::pair(point, std::size_t{3})) : std::nullopt;
}

std::string visible(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    const auto hidden = hidden_character(text);
    shown += hidden ? cat("<U+", hex_byte(hidden->first >> 8U), hex_byte(hidden->first), ">")
                    : std::string(1, text.front());
    text.remove_prefix(hidden ? hidden->second : 1);
  }
  return shown;
}

}  // namespace

std::string approval_message(const codex::Approval& approval, bool from_subagent) {
  return visible(cat(std::visit([](const auto& request) { return text_of(request); }, approval),
                     from_subagent ? "\nOne of Codex's sub-agents is asking." : ""));
}

}  // namespace shim::tools
