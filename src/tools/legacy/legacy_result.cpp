#include "tools/legacy/legacy_result.h"

#include "base/codec.h"
#include "base/text.h"
#include "codex/config/installation.h"
#include "mcp/kinds.h"
#include "tools/common/long_answer.h"

namespace shim::tools::legacy {
namespace {

/// The answer is sent twice, and a line must stay under 10 MiB. The rest of 4 MiB is for the note.
constexpr AnswerLimit kAnswerLimit{(std::size_t{4} << 20U) - 8192, AnswerLimit::kJsonBytes};

std::string list_of_warnings(const codex::Outcome& outcome) {
  return outcome.warnings.empty() ? "" : cat("\n\nWarnings:\n- ", join(outcome.warnings, "\n- "));
}

/// For the clients that show their model the text blocks alone.
std::string second_block(const codex::Outcome& outcome, std::string_view partial_answer) {
  std::string text = cat("threadId: ", outcome.thread_id);
  if (!outcome.images.empty()) text += cat("\n\nImages:\n- ", join(outcome.images, "\n- "));
  text += list_of_warnings(outcome);
  return partial_answer.empty() ? text : cat(text, "\n\nPartial answer:\n", partial_answer);
}

template <class Container>
std::optional<Container> unless_empty(Container content) {
  return content.empty() ? std::nullopt : std::optional(std::move(content));
}

}  // namespace

json::object output_schema() {
  json::object properties;
  for (const auto* name : {"threadId", "content", "turnId", "status", "model", "effort"}) {
    properties[name] = mcp::text().schema;
  }
  for (const auto* name : {"declinedRequests", "changedFiles", "images", "warnings"}) {
    properties[name] = mcp::text_list().schema;
  }
  for (const auto* name : {"errorCode", "answerFile"}) properties[name] = mcp::text().schema;
  json::object schema{{"type", "object"}, {"required", json::array{"threadId", "content"}}};
  schema["properties"] = std::move(properties);
  return schema;
}

mcp::ToolResult result_of(codex::Outcome outcome, const std::filesystem::path& home,
                          bool id_in_text) {
  auto answer = shown_answer(std::move(outcome.answer), kAnswerLimit, codex::state_folder(home));
  if (answer.warning) {
    answer.text += cat("\n\n[", *answer.warning, "]");
    outcome.warnings.push_back(*answer.warning);
  }
  outcome.declined =
      first_entries(std::move(outcome.declined), "declinedRequests", outcome.warnings);
  outcome.changed_files =
      first_entries(std::move(outcome.changed_files), "changedFiles", outcome.warnings);

  mcp::ToolResult result{.is_error = outcome.status != codex::Status::kCompleted};
  if (outcome.error_code) result.error_code = name_of(*outcome.error_code);
  result.texts.push_back(std::move(result.is_error ? outcome.cause : answer.text));
  if (outcome.thread_id.empty()) {
    // The schema allows no structured result without a thread, and a warning may hold the cause.
    if (!outcome.warnings.empty()) result.texts.push_back(list_of_warnings(outcome));
    return result;
  }
  if (result.is_error || id_in_text || !outcome.warnings.empty() || !outcome.images.empty()) {
    // The JS Agents SDK joins blocks with nothing between, which would run this into the answer.
    result.texts.push_back(result.is_error ? second_block(outcome, answer.text)
                                           : cat("\n\n", second_block(outcome, "")));
  }

  ObjectWriter(result.structured)
      .put("threadId", outcome.thread_id)
      .put("content", result.texts.front())
      .put("turnId", unless_empty(outcome.turn_id))
      .put("status", name_of(outcome.status))
      .put("model", unless_empty(outcome.model))
      .put("effort", unless_empty(outcome.effort))
      .put("declinedRequests", outcome.declined)
      .put("changedFiles", unless_empty(std::move(outcome.changed_files)))
      .put("images", unless_empty(std::move(outcome.images)))
      .put("warnings", unless_empty(std::move(outcome.warnings)))
      .put("errorCode", unless_empty(result.error_code))
      .put("answerFile", answer.file);
  return result;
}

mcp::ToolResult bad_arguments(std::string cause, std::string thread_id) {
  return result_of({.thread_id = std::move(thread_id),
                    .cause = std::move(cause),
                    .error_code = codex::ErrorCode::kBadArguments},
                   {}, false);
}

}  // namespace shim::tools::legacy
