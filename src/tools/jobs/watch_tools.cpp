#include "base/utf8.h"
#include "codex/sandbox/policy.h"
#include "jobs/client/report.h"
#include "jobs/store/change_log.h"
#include "jobs/worker/request.h"
#include "tools/common/codex_kinds.h"
#include "tools/jobs/toolset.h"

namespace shim::tools::jobs {
namespace {

using mcp::ToolResult;

struct StatusArguments {
  std::optional<std::string> id;
  Duration wait{};
};

struct JobArguments {
  std::string id;
  std::string prompt;
  std::optional<Duration> wait;
};

mcp::Arguments<JobArguments> job_arguments() {
  mcp::Arguments<JobArguments> arguments;
  arguments.required("job_id", &JobArguments::id, job_id(), kAboutJobId);
  return arguments;
}

JobClient::OnActivity as_progress(const mcp::CallPtr& call) {
  return [call](std::string activity) { call->progress(std::move(activity)); };
}

void answer_with_list(Toolset& toolset, const mcp::CallPtr& call,
                      const std::optional<std::vector<Job>>& ended) {
  JobStore& store = toolset.client.store();
  const auto list = store.list(store.ids_of(toolset.runner.defaults().cwd), kListedJobs);
  call->finish(ToolResult::of(list_report(list, ended)));
}

void report_status(const ToolsetPtr& toolset, const StatusArguments& args,
                   const mcp::CallPtr& call) {
  JobClient& client = toolset->client;
  if (args.id) {
    return call->on_cancel(client.await_end(
        *args.id, args.wait, std::bind_front(answer_with_status, call), as_progress(call)));
  }
  if (args.wait == 0ms) return answer_with_list(*toolset, call, std::nullopt);
  const auto answer = [&tools = *toolset, call](const std::vector<std::string>& ids) {
    std::vector<Job> ended;
    for (const auto& id : ids) {
      if (auto job = tools.client.store().read(id)) ended.push_back(std::move(*job));
    }
    answer_with_list(tools, call, ended);
  };
  auto unfinished = client.unfinished_in(toolset->runner.defaults().cwd);
  if (unfinished.empty()) return answer({});
  call->on_cancel(client.await_any(std::move(unfinished), args.wait, answer, as_progress(call)));
}

void answer_with_result(Toolset& toolset, const mcp::CallPtr& call, Job job) {
  auto output = toolset.client.store().output_of(job);
  if (!output) return call->finish(ToolResult::failure(output.error().message, kJobUnavailable));
  call->finish(
      ToolResult::of(result_of(toolset.client.store(), std::move(job), std::move(*output))));
}

void report_result(const ToolsetPtr& toolset, const JobArguments& args, const mcp::CallPtr& call) {
  const auto answer = [&tools = *toolset, call,
                       waited = args.wait.has_value()](const Result<Job>& job) {
    if (!job || (waited && !job->ended())) return answer_with_status(call, job);
    if (!job->ended()) {
      return call->finish(ToolResult::failure(
          cat("The job is still ", name_of(job->state),
              ". With `wait_seconds`, this tool gives the result as soon as the job ends."),
          "job_unfinished"));
    }
    tools.changes.save_if_needed(
        *job, [&tools, call, ended = *job] { answer_with_result(tools, call, ended); });
  };
  call->on_cancel(
      toolset->client.await_end(args.id, args.wait.value_or(0ms), answer, as_progress(call)));
}

/// Another server may have started the job, and guidance would then run above this one's ceiling.
bool runs_above_ceiling(Toolset& toolset, const std::string& id) {
  const auto& defaults = toolset.runner.defaults();
  if (!defaults.ceiling) return false;
  JobStore& store = toolset.client.store();
  const auto job = store.read(id);
  // Guidance for a job that is unknown or over fails for that reason.
  if (!job || job->ended()) return false;
  const auto spec = store.files(id).spec();
  if (!spec || !spec->ceiling) return true;
  const auto cwd = writable_directory(*spec, defaults);
  const codex::Ceiling& own = *defaults.ceiling;
  return codex::is_wider(*spec->ceiling, cwd ? own.mode_in(original_of(store, *cwd)) : own.mode);
}

void steer_job(const ToolsetPtr& toolset, JobArguments args, const mcp::CallPtr& call) {
  if (runs_above_ceiling(*toolset, args.id)) {
    return refuse(
        call,
        {codex::ErrorCode::kPolicy,
         "This server runs with `--max-sandbox`, and the job was not started within that ceiling, "
         "so it cannot be steered from here. Cancel it, and go on with `codex_rework`."});
  }
  toolset->client.steer(
      args.id, std::move(args.prompt), [call, id = args.id](const auto& delivery) {
        if (!delivery)
          return call->finish(ToolResult::failure(delivery.error().message, "not_delivered"));
        json::object report{{"job_id", id}, {"delivered", *delivery == Delivery::kDelivered}};
        if (*delivery == Delivery::kPending) {
          report["note"] =
              "No turn is running yet. The guidance is kept for the next one; if the job ends "
              "first, its `warnings` say so.";
        }
        call->finish(ToolResult::of(std::move(report)));
      });
}

void cancel_job(const ToolsetPtr& toolset, const JobArguments& args, const mcp::CallPtr& call) {
  toolset->client.cancel(args.id, std::bind_front(answer_with_status, call));
}

/// Codex would refuse overlong guidance each time, and that would hold up all later guidance.
Result<std::string> read_guidance(std::string text) {
  if (utf8::length(text) <= codex::kMostPromptCharacters) return text;
  return Error{cat("has more than ", codex::kMostPromptCharacters, " characters")};
}

}  // namespace

mcp::Tool status_tool(const ToolsetPtr& toolset) {
  mcp::Arguments<StatusArguments> arguments;
  arguments
      .optional("job_id", &StatusArguments::id, job_id(),
                "Without it, this project's jobs are listed.")
      .optional("wait_seconds", &StatusArguments::wait, seconds(0, kWeekInSeconds),
                "Waits up to this long, and returns as soon as the job ends. With no `job_id`, as "
                "soon as any of this project's jobs ends.");
  return mcp::with_arguments(
      {.name = "codex_status",
       .title = "Status of a Codex job",
       .description = "Says how a job stands: `queued`, `starting` or `running`, and at its end "
                      "`done`, `incomplete`, `error`, `timeout` or `cancelled`, with the reason in "
                      "`error`. Use `wait_seconds` instead of polling.",
       .read_only = true,
       .effects = {.open_world = false}},
      arguments, std::bind_front(report_status, toolset));
}

mcp::Tool result_tool(const ToolsetPtr& toolset) {
  return mcp::with_arguments(
      {.name = "codex_result",
       .title = "Result of a Codex job",
       .description =
           "Gives a job's final message, checks, changed files, diff and hand-off. With "
           "`wait_seconds` it waits for the job's end, so one call is enough: do not poll. "
           "The message and the hand-off are Codex's own claims.",
       .read_only = true,
       .effects = {.open_world = false}},
      job_arguments().optional("wait_seconds", &JobArguments::wait, seconds(0, kWeekInSeconds),
                               "Waits up to this long for the job's end; 86400 is fine. If the "
                               "time passes first, you get the status."),
      std::bind_front(report_result, toolset));
}

mcp::Tool steer_tool(const ToolsetPtr& toolset) {
  return mcp::with_arguments(
      {.name = "codex_steer",
       .title = "Steer a Codex job",
       .description = "Adds guidance to a job's running turn, or to its next if none is running."},
      job_arguments().required("prompt", &JobArguments::prompt,
                               mcp::some_text().then<std::string>(read_guidance), "The guidance."),
      std::bind_front(steer_job, toolset));
}

mcp::Tool cancel_tool(const ToolsetPtr& toolset) {
  return mcp::with_arguments(
      {.name = "codex_cancel",
       .title = "Cancel a Codex job",
       .description = "Stops a job with its commands and sub-agents, and gives its status. Changes "
                      "made so far stay, and `codex_rework` can resume the job.",
       .effects = {.idempotent = true, .open_world = false}},
      job_arguments(), std::bind_front(cancel_job, toolset));
}

}  // namespace shim::tools::jobs
