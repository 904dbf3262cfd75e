#include "codex/call/admission.h"
#include "codex/call/outcome.h"
#include "git/repository.h"
#include "jobs/client/rework.h"
#include "jobs/text/contract.h"
#include "jobs/worker/request.h"
#include "os/files.h"
#include "tools/common/codex_kinds.h"
#include "tools/jobs/toolset.h"

namespace shim::tools::jobs {
namespace {

struct ImplementArguments : JobSpec, Contract {};

struct ReworkArguments : JobSpec, Rework {
  std::optional<std::string> job;
  /// These hide the spec's own, because they are inherited unless they are given.
  std::optional<Duration> timeout;
  std::optional<Texts> checks;
};

struct PlainArguments : JobSpec {
  std::string prompt;
  Texts context_files;
};

mcp::Kind<std::string> directory_from(const std::filesystem::path& base) {
  return path_from(base).then<std::string>([](const auto& path) { return path.string(); });
}

Result<Texts> read_checks(Texts checks) {
  constexpr std::size_t kMostChecks = 20;
  constexpr std::size_t kLongestCheck = 16'000;
  if (checks.size() > kMostChecks) return Error{cat("has more than ", kMostChecks, " commands")};
  for (auto& check : checks) {
    // A shell would take the carriage return of a line's end for part of its last word.
    for (auto at = check.find("\r\n"); at != std::string::npos; at = check.find("\r\n", at))
      check.erase(at, 1);
    check = std::string(trim(check));
    if (check.size() > kLongestCheck)
      return Error{cat("has a command of more than ", kLongestCheck, " bytes")};
    if (check.find('\0') != std::string::npos) return Error{"has a command with a null character"};
  }
  return checks;
}

template <class A>
void add_common_options(mcp::Arguments<A>& arguments) {
  constexpr std::int64_t kMostTokens = 1'000'000'000'000;
  arguments.optional("model", &A::model, mcp::word(), "The model to use instead of the usual one.")
      .optional(
          "checks", &A::checks, mcp::text_list().then<Texts>(read_checks),
          "Shell commands, such as the tests, that are run in the job's sandbox when Codex has "
          "finished. Failures go back to Codex, and the job is `done` only if all exit with 0. "
          "A rework inherits them unless it gives its own.")
      .optional("network", &A::network, mcp::flag(),
                "Gives a `workspace-write` job the network, which it usually lacks.")
      .optional("token_budget", &A::token_budget, mcp::integer(1, kMostTokens),
                "The job ends as `incomplete` once it has used this many tokens. It may overshoot.")
      .optional("reasoning_effort", &A::effort, effort_level(),
                "How hard the model thinks. `codex_config` lists each model's levels.")
      .optional("timeout_sec", &A::timeout, seconds(1, kWeekInSeconds),
                "The job is stopped after running this long. Default: 1800.")
      .optional("skip_git_check", &A::skip_git_check, mcp::flag(),
                "Lets a job that can write run outside a git repository, or in the home folder.");
}

template <class A>
void add_new_thread_options(mcp::Arguments<A>& arguments, const Toolset& toolset) {
  arguments
      .optional("cwd", &A::cwd, directory_from(toolset.runner.defaults().cwd),
                "The directory to work in. Default: this server's.")
      .optional("sandbox", &A::sandbox, sandbox_mode(true),
                "What Codex's commands may do. Default: `workspace-write`.")
      .optional(
          "worktree", &A::worktree, mcp::flag(),
          "Works in a copy of the project, without its ignored files, and leaves the project alone "
          "until `codex_changes` applies the change. Without it, jobs that write in one repository "
          "run one after another.")
      .optional("context_files", &A::context_files, mcp::text_list(),
                "Files that Codex should read first, relative to `cwd`.");
  add_common_options(arguments);
}

void refuse_arguments(const mcp::CallPtr& call, std::string cause) {
  call->finish(mcp::ToolResult::failure(std::move(cause), mcp::kBadArguments));
}

/// Fixes the directory and the sandbox of a new thread, so that any server resumes the job with
/// them.
void fill_in_defaults(const Toolset& toolset, const Texts& context_files, JobSpec& spec) {
  if (!spec.cwd) spec.cwd = toolset.runner.defaults().cwd.string();
  if (!spec.sandbox) spec.sandbox = default_sandbox(toolset.runner.defaults());
  for (const auto& file : context_files) {
    const auto path = os::resolve_path(trim(file), *spec.cwd);
    if (os::path_exists(path)) continue;
    codex::add_once(spec.warnings, cat("The context file ", path.string(), " does not exist."));
  }
}

void submit(Toolset& toolset, JobSpec spec, const mcp::CallPtr& call, const Texts& guidance = {}) {
  // What can be refused without Codex is refused now, and makes no job.
  const auto& defaults = toolset.runner.defaults();
  auto request = request_for(spec, defaults);
  if (const auto fit = codex::admit(request, defaults); !fit) {
    return refuse(call, fit.error());
  }
  const auto folder = writable_directory(spec, defaults);
  if (spec.network && defaults.ceiling) {
    return refuse(
        call, codex::Failure{
                  codex::ErrorCode::kPolicy,
                  "This server runs with `--max-sandbox`, so a job cannot ask for the network."});
  }
  if (spec.network && !folder) {
    return refuse_arguments(call,
                            "`network` is for a `workspace-write` job, and this one is read-only.");
  }
  if (folder && os::is_folder(*folder)) {
    const auto fit = spec.skip_git_check ? codex::OrFailure<>() : check_writable_directory(*folder);
    if (!fit) return refuse(call, fit.error());
    if (!spec.worktree) spec.tree = tree_of(*folder);
  }
  if (spec.worktree) {
    // Git lists a worktree in the project's own folder.
    if (const auto refusal = refusal_to_change(spec.cwd.value_or(""), defaults))
      return refuse(call, *refusal);
    if (!git::find_repository(spec.cwd.value_or(""))) {
      return refuse_arguments(call, cat("`worktree` needs a git repository, and ",
                                        spec.cwd.value_or(""), " is in none."));
    }
    spec.warnings.emplace_back(
        "The worktree lacks the files that git ignores, such as installed dependencies and build "
        "output.");
  }
  if (defaults.ceiling) spec.ceiling = defaults.ceiling->mode;
  spec.launch_flags = toolset.launch_flags;
  call->on_cancel(
      toolset.client.start(spec, guidance, defaults.cwd, [call](const Result<Job>& job) {
        job ? answer_with_status(call, job)
            : call->finish(mcp::ToolResult::failure(job.error().message, "job_not_started"));
      }));
}

void implement(const ToolsetPtr& toolset, ImplementArguments args, const mcp::CallPtr& call) {
  fill_in_defaults(*toolset, args.context_files, args);
  write_contract(args, args);
  submit(*toolset, std::move(args), call);
}

void start_plain(const ToolsetPtr& toolset, PlainArguments args, const mcp::CallPtr& call) {
  fill_in_defaults(*toolset, args.context_files, args);
  write_prompt(args.prompt, args.context_files, args);
  submit(*toolset, std::move(args), call);
}

void rework(const ToolsetPtr& toolset, const ReworkArguments& args, const mcp::CallPtr& call) {
  auto planned =
      plan_rework(toolset->client.store(), {args.job, args, args, args.timeout, args.checks});
  if (!planned) return refuse_arguments(call, planned.error().message);
  submit(*toolset, std::move(planned->spec), call, planned->guidance);
}

}  // namespace

mcp::Tool implement_tool(const ToolsetPtr& toolset) {
  using A = ImplementArguments;
  mcp::Arguments<A> arguments;
  arguments
      .required("goal", &A::goal, mcp::some_text(), "What to build or change, with your design.")
      .optional("constraints", &A::constraints, mcp::text_list(),
                "What Codex must keep to or leave alone.")
      .required("success_conditions", &A::success_conditions, mcp::text_list(1),
                "Checks that Codex can run, and that all hold when the work is done.");
  add_new_thread_options(arguments, *toolset);
  return mcp::with_arguments(
      {.name = "codex_implement",
       .title = "Have Codex implement a goal",
       .description = "Hands Codex a contract, which it works on in the background, turn after "
                      "turn, until the goal is met. Returns a `job_id` at once; the job outlives "
                      "this server. Then call `codex_result` once, with a long `wait_seconds`."},
      arguments, std::bind_front(implement, toolset));
}

mcp::Tool rework_tool(const ToolsetPtr& toolset) {
  using A = ReworkArguments;
  mcp::Arguments<A> arguments;
  arguments.optional("job_id", &A::job, job_id(), "The ended job to go on from.")
      .optional("thread_id", &A::thread_id, thread_id(), "Instead of `job_id`: any Codex thread.")
      .optional("findings", &A::findings, mcp::text_list(),
                "What your review found, to be fixed. Leave it out to resume the job.")
      .optional("failed_conditions", &A::failed_conditions, mcp::text_list(),
                "The success conditions that do not hold. May be empty.")
      .optional("constraints", &A::constraints, mcp::text_list(), "Further constraints.")
      .optional("cwd", &A::cwd, directory_from(toolset->runner.defaults().cwd),
                "Only for a thread that this server has no record of: its directory.")
      .optional("sandbox", &A::sandbox, sandbox_mode(true),
                "Only for such a thread. Default: `workspace-write` with `cwd`, else `read-only`.");
  add_common_options(arguments);
  return mcp::with_arguments(
      {.name = "codex_rework",
       .title = "Have Codex fix findings, or resume a job",
       .description = "Sends review findings back to an ended job's thread, which keeps its "
                      "history and settings and fixes only those. With no findings, resumes a job "
                      "that did not end `done`. Returns a new `job_id` at once."},
      arguments, std::bind_front(rework, toolset));
}

mcp::Tool plain_start_tool(const ToolsetPtr& toolset) {
  using A = PlainArguments;
  mcp::Arguments<A> arguments;
  arguments.required("prompt", &A::prompt, mcp::some_text(), "What Codex should do.");
  add_new_thread_options(arguments, *toolset);
  return mcp::with_arguments(
      {.name = "codex_start",
       .title = "Start a Codex turn in the background",
       .description = "Runs one plain Codex turn as a background job, with no contract and no "
                      "goal. Returns a `job_id` at once. Then call `codex_result` once, with a "
                      "long `wait_seconds`."},
      arguments, std::bind_front(start_plain, toolset));
}

}  // namespace shim::tools::jobs
