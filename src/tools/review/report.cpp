#include "tools/review/report.h"

#include "base/codec.h"
#include "base/scrub.h"
#include "base/text.h"
#include "codex/call/outcome.h"
#include "codex/config/installation.h"
#include "mcp/kinds.h"
#include "tools/common/long_answer.h"

namespace shim::tools::review {
namespace {

using Warnings = std::vector<std::string>;

void put_parsed_answer(ObjectWriter& out, std::string_view answer, Warnings& warnings) {
  if (const auto parsed = parse_json(answer)) {
    out.put("answer_json", *parsed);
  } else {
    warnings.emplace_back("The answer is not JSON, although `output_schema` was given.");
  }
}

json::object activity_of(const Activity& activity) {
  json::object out{{"commands", activity.commands}, {"subagent_events", activity.subagent_events}};
  auto& calls = out["mcp_tool_calls"].emplace_array();
  for (const auto& call : activity.mcp_calls) {
    calls.push_back(json::object{{"server", call.server},
                                 {"tool", call.tool},
                                 {"status", call.failed ? "failed" : "completed"}});
  }
  return out;
}

}  // namespace

json::object output_schema() {
  json::object properties;
  for (const auto* name :
       {"thread_id", "error", "error_code", "model", "effort", "answer_file", "answer"}) {
    properties[name] = mcp::text().schema;
  }
  properties["answer_json"] = json::object{{"description", "The answer, parsed."}};
  properties["duration_sec"] = json::object{{"type", "number"}};
  for (const auto* name : {"images", "changed_files", "warnings"}) {
    properties[name] = mcp::text_list().schema;
  }
  for (const auto* name : {"usage", "activity"})
    properties[name] = json::object{{"type", "object"}};
  json::object schema{{"type", "object"},
                      {"required", json::array{"answer", "duration_sec", "warnings", "usage"}}};
  schema["properties"] = std::move(properties);
  return schema;
}

mcp::ToolResult result_of(const Report& report, const std::filesystem::path& home) {
  const codex::Outcome& outcome = report.outcome;
  const bool failed = outcome.status != codex::Status::kCompleted;
  Warnings warnings = outcome.warnings;
  for (const auto& warning : report.activity.warnings) codex::add_once(warnings, warning);

  // Clients cut a long result to a preview, so what must not be lost precedes the answer.
  json::value content;
  ObjectWriter out(content);
  if (!outcome.thread_id.empty()) out.put("thread_id", outcome.thread_id);
  if (failed) out.put("error", without_ansi(outcome.cause));
  const auto code = outcome.error_code ? name_of(*outcome.error_code) : report.refusal_code;
  if (!code.empty()) out.put("error_code", code);
  if (!outcome.model.empty()) out.put("model", outcome.model);
  if (!outcome.effort.empty()) out.put("effort", outcome.effort);
  if (!outcome.images.empty()) out.put("images", outcome.images);
  if (!outcome.changed_files.empty()) {
    out.put("changed_files", first_entries(outcome.changed_files, "changed_files", warnings));
  }
  if (report.review) {
    put_assessment(out, report.review->assessment);
    out.put("target", report.review->target);
  }
  const auto answer =
      shown_answer(without_ansi(outcome.all_answers()),
                   {kMostAnswerCharacters, AnswerLimit::kCharacters}, codex::state_folder(home));
  out.put("answer_file", answer.file).put("answer", answer.text);
  if (answer.warning) {
    warnings.push_back(*answer.warning);
  } else if (report.wants_json && !failed) {
    put_parsed_answer(out, without_ansi(outcome.answer), warnings);
  }
  out.put("duration_sec", std::chrono::duration<double>(report.duration).count())
      .put("warnings", warnings)
      .put("usage",
           outcome.usage.total_tokens == 0 ? json::value(json::object()) : encoded(outcome.usage));
  if (report.activity.any()) out.put("activity", activity_of(report.activity));

  auto result = mcp::ToolResult::of(std::move(content), failed);
  if (!code.empty()) result.error_code = code;
  return result;
}

mcp::ToolResult refused(Refusal refusal, std::string thread_id) {
  const Report report{
      .outcome = {.thread_id = std::move(thread_id), .cause = std::move(refusal.message)},
      .refusal_code = refusal.code};
  return result_of(report, {});
}

}  // namespace shim::tools::review
