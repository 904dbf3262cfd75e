#include "tools/review/review_tools.h"

#include <type_traits>

#include "tools/common/codex_kinds.h"
#include "tools/review/consultation.h"
#include "tools/review/report.h"
#include "tools/review/requests.h"

namespace shim::tools::review {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kAboutGitCheck = "Allows a `cwd` outside a git repository.";

template <class A>
void add_turn(mcp::Arguments<A>& arguments) {
  arguments
      .optional("model", &A::model, mcp::word(),
                "Another model, from this call on. Leave it out unless the user names one.")
      .optional("effort", &A::effort, effort_level(),
                "The reasoning effort, such as `low` or `high`, from this call on. A level that "
                "the model lacks is refused with those that it has.")
      .optional("timeout_sec", &A::timeout, seconds(10, 3600),
                "Stops the call after this many seconds. Default: 900.");
}

template <class A>
void add_prompt_extras(mcp::Arguments<A>& arguments) {
  arguments
      .optional("fast", &A::fast, mcp::flag(),
                "Uses the fast service tier for this call alone. It costs more.")
      .optional("images", &A::images, mcp::text_list(),
                "Image files to show Codex. A relative path starts at the thread's directory.")
      .optional("output_schema", &A::output_schema, mcp::object(),
                "A strict JSON Schema for the answer: each object needs `additionalProperties: "
                "false` and all its properties in `required`. `answer_json` is the parsed answer.");
}

mcp::Arguments<AskArguments> ask_arguments(const fs::path& base) {
  using A = AskArguments;
  mcp::Arguments<A> arguments;
  arguments.required("prompt", &A::prompt, mcp::some_text(),
                     "The question. Codex sees the files, but not your conversation.");
  arguments.required("cwd", &A::cwd, path_from(base), "The project's directory.")
      .optional("skip_git_check", &A::skip_git_check, mcp::flag(), kAboutGitCheck);
  arguments.optional("sandbox", &A::sandbox, sandbox_mode(false),
                     "`workspace-write` lets Codex change files in `cwd`. Default: `read-only`.");
  add_turn(arguments);
  add_prompt_extras(arguments);
  return arguments;
}

mcp::Arguments<FollowupArguments> followup_arguments() {
  using A = FollowupArguments;
  mcp::Arguments<A> arguments;
  arguments.required("thread_id", &A::thread_id, thread_id(), "As an earlier result gave it.")
      .required("prompt", &A::prompt, mcp::some_text(), "The next message of the thread.");
  add_turn(arguments);
  add_prompt_extras(arguments);
  return arguments;
}

mcp::Arguments<ReviewArguments> review_arguments(const fs::path& base) {
  using A = ReviewArguments;
  mcp::Arguments<A> arguments;
  arguments
      .optional("cwd", &A::cwd, path_from(base),
                "The project's directory. Required without `thread_id`.")
      .optional("skip_git_check", &A::skip_git_check, mcp::flag(), kAboutGitCheck)
      .optional("thread_id", &A::thread_id, thread_id(),
                "Runs a further round of this earlier review, on its target as it now stands.")
      .optional("uncommitted", &A::uncommitted, mcp::flag(),
                "Reviews the staged, unstaged and untracked changes.")
      .optional("base", &A::base, mcp::word(), "Reviews the changes against this branch.")
      .optional("commit", &A::commit, mcp::word(), "Reviews the changes that this commit made.")
      .optional("instructions", &A::instructions, mcp::some_text(),
                "With a target, what to focus on. Alone, what to review. With `thread_id`, what "
                "you fixed or rejected.");
  add_turn(arguments);
  return arguments;
}

/// Unlike mcp::with_arguments, it gives a refusal the shape of any other result.
template <class Args>
mcp::Tool with_schemas(mcp::Tool tool, const mcp::Arguments<Args>& arguments,
                       const std::shared_ptr<Context>& context) {
  tool.input_schema = arguments.schema();
  auto schema = output_schema();
  if (std::is_same_v<Args, ReviewArguments>)
    add_review_properties(schema["properties"].as_object());
  tool.output_schema = std::move(schema);
  tool.run = [arguments, context](const json::value& sent, const mcp::CallPtr& call) {
    auto args = arguments.read(sent);
    auto request = args ? request_for(std::move(*args), context->runner.defaults())
                        : Result<Request>(args.error());
    if (request) return consult(context, call, std::move(*request));
    const auto id = codex::parse_thread_id(string_member(sent, "thread_id").value_or(""));
    call->finish(refused({request.error().message}, id.value_or("")));
  };
  return tool;
}

}  // namespace

std::vector<mcp::Tool> review_tools(os::EventLoop& loop, codex::TurnRunner& runner) {
  const auto context = std::make_shared<Context>(Context{loop, runner});
  const fs::path& base = runner.defaults().cwd;
  return {
      with_schemas(
          {.name = "codex_ask",
           .title = "Ask Codex",
           .description = "Asks Codex, a coding agent, for a second opinion on a project: a "
                          "review, a diagnosis or a check of a plan. It is read-only by "
                          "default and never asks for approval. Pass the result's "
                          "`thread_id` to `codex_followup` to go on."},
          ask_arguments(base), context),
      with_schemas(
          {.name = "codex_followup",
           .title = "Follow up with Codex",
           .description = "Continues a thread of `codex_ask` or `codex_review`, such as to "
                          "ask about a finding. Codex remembers the thread, which keeps its "
                          "directory and its sandbox."},
          followup_arguments(), context),
      with_schemas(
          {.name = "codex_review",
           .title = "Codex Review",
           .description = "Runs Codex's own code reviewer, read-only, and returns a `verdict` and "
                          "`findings`. Give at most one of `uncommitted`, `base` and `commit`. By "
                          "default it reviews the uncommitted changes or, if there are none, the "
                          "branch. After fixing, call it again with `thread_id`.",
           .read_only = true},
          review_arguments(base), context)};
}

}  // namespace shim::tools::review
