#include "opencode/tasks/cancel.h"
#include "opencode/tasks/start.h"
#include "opencode/tasks/watch.h"
#include "tools/opencode/results.h"
#include "tools/opencode/toolset.h"

namespace shim::tools::opencode {
namespace {

constexpr Duration kRunLimit = 20s;
constexpr std::int64_t kLongestWaitSeconds = 240;

struct RunArguments : TaskRequest {
  bool asynchronous = false;
};

enum class Action { kStart, kStatus, kWait, kCancel };

struct TaskArguments : TaskRequest {
  Action action = Action::kStatus;
  std::string task_id;
  /// The default stays under the 60 s after which many clients give up on a call.
  std::int64_t wait_seconds = 45;
};

template <class Args>
mcp::Arguments<Args> with_start_options(mcp::Arguments<Args> arguments) {
  return arguments
      .optional("model", &TaskRequest::model, mcp::word(),
                "As provider/model. Default: the named session's, else `defaultModel`, else "
                "OpenCode's.")
      .optional("sessionId", &TaskRequest::session_id, mcp::word(),
                "Go on in this session, which must be idle.")
      .optional(
          "newSession", &TaskRequest::new_session, mcp::flag(),
          "Start with no history. Default: reuse your recent idle session with the same model, "
          "if its last task completed; the result then has `sessionReused`.")
      .optional("backgroundSubagents", &TaskRequest::background_subagents, mcp::flag(),
                "Asks OpenCode to run independent parts as background sub-agents, or not to.");
}

/// Giving up on the call stops no task that has started: a task outlives its client.
std::function<bool()> until_cancelled(mcp::Call& call) {
  const auto wanted = std::make_shared<bool>(true);
  call.on_cancel([wanted] { *wanted = false; });
  return [wanted] { return *wanted; };
}

void watch(Project& project, const std::string& task_id, const WatchOptions& options,
           const mcp::CallPtr& call) {
  if (options.limit > 0s) call->progress(cat("OpenCode is working on ", task_id));
  watch_task(project, task_id, options,
             [&project, call, task_id, ours = options.just_started](const auto& report) {
               if (!report) return fail(*call, report.error(), {{"taskId", task_id}});
               const auto code = error_code_of(*report);
               call->log_facts = {report->task.session_id, report->task.model};
               auto result =
                   mcp::ToolResult::of(task_json(project.state_folder, *report), ours && code);
               if (code) result.error_code = name_of(*code);
               call->finish(std::move(result));
             });
}

void start(Project& project, const TaskRequest& request, bool wait, const mcp::CallPtr& call) {
  if (refuse_if_missing(*call, "prompt", !trim(request.prompt).empty())) return;
  if (request.new_session && !request.session_id.empty()) {
    return call->finish(mcp::ToolResult::failure("Give `sessionId` or `newSession`, not both.",
                                                 mcp::kBadArguments));
  }
  const Instant deadline = project.loop.now() + kRunLimit;
  const auto wanted = until_cancelled(*call);
  start_task(project, request, wanted, [=, &project](const OrFailure<TaskRecord>& task) {
    if (!task) return fail(*call, task.error());
    call->log_facts = {task->session_id, task->model};
    if (!wait) return call->finish(mcp::ToolResult::of(task_json(project.state_folder, {*task})));
    const auto left = std::chrono::ceil<Duration>(deadline - project.loop.now());
    watch(project, task->id, {.limit = std::max(left, 0ms), .just_started = true, .wanted = wanted},
          call);
  });
}

void run(Project& project, const RunArguments& args, const mcp::CallPtr& call) {
  start(project, args, !args.asynchronous, call);
}

void act(Project& project, const TaskArguments& args, const mcp::CallPtr& call) {
  if (args.action == Action::kStart) return start(project, args, false, call);
  if (refuse_if_missing(*call, "taskId", !args.task_id.empty())) return;
  const std::string task_id = lower(args.task_id);
  if (args.action == Action::kCancel)
    return cancel_task(project, task_id,
                       answer(call, std::bind_front(task_json, project.state_folder)));
  const std::chrono::seconds limit(args.action == Action::kWait ? args.wait_seconds : 0);
  watch(project, task_id, {.limit = limit, .wanted = until_cancelled(*call)}, call);
}

}  // namespace

mcp::Tool run_tool(const OpenProject& open) {
  return in_project(
      {.name = "opencode_run",
       .title = "Run OpenCode",
       .description =
           "Hands an instruction to OpenCode, which carries it out in this project. Always gives a "
           "`taskId`. The `status` is `completed`, with the `output`, if that takes under 20 s; "
           "`input_required` as soon as an edit, a command or a fetch needs approval (answer with "
           "opencode_sessions); else `accepted`. Then follow it with opencode_task.",
       .aliases = {"opencode.run"}},
      with_start_options(mcp::Arguments<RunArguments>().required("prompt", &TaskRequest::prompt,
                                                                 mcp::text(),
                                                                 "What OpenCode is to do."))
          .optional("asynchronous", &RunArguments::asynchronous, mcp::flag(),
                    "Return as soon as the task has started."),
      open, run);
}

mcp::Tool task_tool(const OpenProject& open) {
  const auto actions = mcp::one_of<Action>({{"start", Action::kStart},
                                            {"status", Action::kStatus},
                                            {"wait", Action::kWait},
                                            {"cancel", Action::kCancel}});
  return in_project(
      {.name = "opencode_task",
       .title = "OpenCode task",
       .description =
           "Starts, follows or cancels an OpenCode task. A task has no time limit, and goes on "
           "when this server restarts. `wait` returns as soon as it ends or needs approval. Its "
           "`status` is `accepted` (at work), `input_required`, `completed`, `failed` or "
           "`cancelled`.",
       .aliases = {"opencode.task"}},
      with_start_options(
          mcp::Arguments<TaskArguments>()
              .required("action", &TaskArguments::action, actions,
                        "`start` takes a `prompt`, the others a `taskId`.")
              .optional("taskId", &TaskArguments::task_id, mcp::word(), "The task.")
              .optional("waitSeconds", &TaskArguments::wait_seconds,
                        mcp::integer(1, kLongestWaitSeconds), "The longest `wait`. Default: 45.")
              .optional("prompt", &TaskRequest::prompt, mcp::text(), "What OpenCode is to do.")),
      open, act);
}

}  // namespace shim::tools::opencode
