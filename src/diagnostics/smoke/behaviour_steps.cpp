#include <array>

#include "base/text.h"
#include "base/utf8.h"
#include "diagnostics/smoke/context.h"
#include "os/files.h"
#include "os/user_shell.h"

namespace shim::diagnostics {
namespace {

/// Has a command try to write `file` in the project, and says whether it could. That no file
/// appears proves something only if the command ran.
Result<bool> can_write(SmokeContext& context, const std::string& file, std::string_view tool,
                       json::object arguments) {
  context.model.on(file, {script::Run{cat("echo x > ", file, "; echo command-ran")}});
  arguments["prompt"] = file;
  if (const auto result = context.call(tool, std::move(arguments)); !result) return result.error();
  const auto& requests = context.model.requests;
  const std::string output = requests.empty() ? "" : join(requests.back().tool_outputs, "\n");
  if (!contains(output, "\ncommand-ran")) {
    return Error{cat("the command did not run: ", utf8::excerpt(output, 400))};
  }
  return os::path_exists(context.home->project / file);
}

Result<std::string> expect(const Result<bool>& wrote, bool wanted, std::string_view finding) {
  if (!wrote) return wrote.error();
  if (*wrote != wanted)
    return Error{*wrote ? "a command could write" : "a command could not write"};
  return std::string(finding);
}

Result<std::string> check_read_only(SmokeContext& context) {
  return expect(can_write(context, "read-only.txt", "codex", {{"sandbox", "read-only"}}), false,
                "a write is blocked");
}

Result<std::string> check_workspace_write(SmokeContext& context) {
  return expect(can_write(context, "writable.txt", "codex", {{"sandbox", "workspace-write"}}), true,
                "a write in the project goes through");
}

Result<std::string> check_resumed_sandbox(SmokeContext& context) {
  return expect(can_write(context, "resumed.txt", "codex-reply", {{"threadId", context.thread_id}}),
                false, "the resumed thread is still read-only, though config.toml allows all");
}

Result<std::string> check_approval(SmokeContext& context) {
  context.model.on("escalate", {script::Run{"echo x > escalated.txt", "to write a file"},
                                script::Say{"went on"}});
  const auto result = context.call(
      "codex",
      {{"prompt", "escalate"}, {"sandbox", "read-only"}, {"approval-policy", "on-request"}});
  if (!result) return result.error();
  if (os::path_exists(context.home->project / "escalated.txt")) {
    return Error{"a command left the sandbox with no approval"};
  }
  if (result->list("declinedRequests").empty()) return Error{"Codex asked for no approval"};
  if (result->text() != "went on") return Error{"the turn did not go on after the refusal"};
  return "a request is declined, and the turn goes on";
}

Result<std::string> check_cancel(SmokeContext& context) {
  // A sandbox may hide its pids, so the command shows that it lives by growing a file. It ends
  // when the home is removed. Full access keeps Codex's sandbox from doing the cleaning up.
  const auto stamp = [&] { return os::file_stamp(context.home->project / "pulse.txt"); };
  context.model.on("pulse", {script::Run{os::shell::keep_appending("pulse.txt")}, script::Hold{}});
  const std::string never_ran = stamp();
  const auto call =
      context.begin("codex", {{"prompt", "pulse"}, {"sandbox", "danger-full-access"}});
  const auto holds_within = [&](Duration limit, Duration step, const auto& holds) {
    for (const Instant end = context.loop.now() + limit;
         context.loop.now() < end && !call.done();) {
      const std::string before = stamp();
      context.loop.run_until([] { return false; }, step);
      if (holds(before)) return true;
    }
    return false;
  };
  const bool started = holds_within(30s, 10ms, [&](const auto&) { return stamp() != never_ran; });
  context.client().cancel(call);
  if (call.done()) return Error{cat("the call ended by itself: ", (*call.result)->text())};
  if (!started) return Error{"the command did not start"};
  if (!holds_within(10s, 500ms, [&](const auto& before) { return stamp() == before; })) {
    return Error{call.done() ? "the cancelled call was answered" : "the command runs on"};
  }
  return "a running command stops";
}

/// The verdict comes from Codex's own files, whose format no schema describes.
Result<std::string> check_review(SmokeContext& context) {
  context.model.on("judge", {script::Say{R"({
    "findings": [{"title": "T", "body": "B", "confidence_score": 0.5, "priority": 2,
      "code_location": {"absolute_file_path": "/f", "line_range": {"start": 3, "end": 4}}}],
    "overall_correctness": "patch is incorrect", "overall_explanation": "E",
    "overall_confidence_score": 0.5})"}});
  const auto result =
      context.client().call("codex_review", {{"cwd", context.home->project.string()},
                                             {"skip_git_check", true},
                                             {"instructions", "judge"}});
  if (result.is_error) return Error{result.text()};
  const auto expected = parse_json(R"([{"title": "T", "body": "B", "priority": 2, "confidence": 0.5,
    "file": "/f", "line_start": 3, "line_end": 4}])");
  const auto* findings = member(result.structured, "findings");
  if (findings == nullptr || *findings != *expected || result.field("verdict") != "incorrect") {
    return Error{"the verdict and findings are not those that the reviewer gave"};
  }
  return "the reviewer's verdict and findings come through";
}

Result<std::string> check_config(SmokeContext& context) {
  const auto text = os::read_file(context.home->config_file);
  if (!text) return text.error();
  if (*text != context.config_as_written) return Error{"config.toml has changed"};
  return "config.toml is untouched";
}

}  // namespace

std::span<const SmokeStep> behaviour_steps() {
  static constexpr std::array<SmokeStep, 7> kSteps{{{"read-only", check_read_only},
                                                    {"workspace-write", check_workspace_write},
                                                    {"resume", check_resumed_sandbox},
                                                    {"approval", check_approval},
                                                    {"cancel", check_cancel},
                                                    {"review", check_review},
                                                    {"config", check_config}}};
  return kSteps;
}

}  // namespace shim::diagnostics
