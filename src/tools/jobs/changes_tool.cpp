#include <string>
#include <string_view>
#include <utility>

#include "jobs/client/report.h"
#include "jobs/store/change_log.h"
#include "jobs/worker/request.h"
#include "tools/jobs/toolset.h"

namespace shim::tools::jobs {
namespace {

using NamedAction = std::pair<std::string_view, ChangeAction>;

struct ChangesArguments {
  std::string id;
  NamedAction action;
};

mcp::Kind<NamedAction> change_action() {
  return mcp::one_of<NamedAction>({{"apply", {"apply", ChangeAction::kApply}},
                                   {"undo", {"undo", ChangeAction::kUndo}},
                                   {"discard", {"discard", ChangeAction::kDiscard}}});
}

void act_on_change(const ToolsetPtr& toolset, const ChangesArguments& args,
                   const mcp::CallPtr& call) {
  JobStore& store = toolset->client.store();
  const auto job = store.read(args.id);
  if (!job) return answer_with_status(call, job);
  const auto folder =
      original_of(store, job->cwd.value_or(toolset->runner.defaults().cwd.string()));
  if (const auto refusal = refusal_to_change(folder, toolset->runner.defaults())) {
    return refuse(call, *refusal);
  }
  toolset->changes.act(args.id, args.action.second, [args, call](Result<Diff> diff) {
    call->finish(
        diff ? mcp::ToolResult::of(change_report(args.id, args.action.first, std::move(*diff)))
             : mcp::ToolResult::failure(diff.error().message, "change_refused"));
  });
}

}  // namespace

mcp::Tool changes_tool(const ToolsetPtr& toolset) {
  mcp::Arguments<ChangesArguments> arguments;
  arguments.required("job_id", &ChangesArguments::id, job_id(), kAboutJobId)
      .required(
          "action", &ChangesArguments::action, change_action(),
          "`apply` brings a worktree job's change, with that of its reworks, into the project. "
          "`undo` takes back a change that is in the project, and first saves it as `diff_file`. "
          "`discard` deletes the job's worktree.");
  return mcp::with_arguments(
      {.name = "codex_changes",
       .title = "Apply, undo or discard a job's change",
       .description =
           "Applies, undoes or discards the change of an ended job. It is all or nothing: on a "
           "conflict no file is changed, and the files are named. It never commits or stages.",
       .effects = {.open_world = false}},
      arguments, std::bind_front(act_on_change, toolset));
}

}  // namespace shim::tools::jobs
