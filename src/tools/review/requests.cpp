#include "tools/review/requests.h"

#include "base/text.h"
#include "base/utf8.h"
#include "codex/call/admission.h"
#include "codex/thread/store.h"
#include "git/repository.h"
#include "os/files.h"

namespace shim::tools::review {
namespace {

namespace fs = std::filesystem;
using codex::TurnRequest;

Result<codex::NewThread> thread_at(const DirectoryArguments& directory,
                                   protocol::SandboxMode sandbox) {
  if (const auto fit = codex::check_directory(directory.cwd); !fit)
    return Error{fit.error().message};
  if (!directory.skip_git_check && !git::find_repository(directory.cwd)) {
    return Error{cat("The working directory (`cwd`) ", directory.cwd.string(),
                     " is not in a git repository. Pass `skip_git_check: true` to work there.")};
  }
  return codex::NewThread{.cwd = directory.cwd,
                          .settings = {.sandbox = sandbox, .approval = codex::never_ask()}};
}

Result<codex::Prompt> prompt_of(PromptArguments& args, const fs::path& cwd) {
  codex::Prompt prompt{std::move(args.prompt)};
  for (const auto& image : args.images) {
    // Codex would run the turn all the same, and tell only the model.
    auto path = os::resolve_path(trim(image), cwd);
    if (std::error_code ignored; !fs::is_regular_file(path, ignored)) {
      return Error{cat("The image ", utf8::excerpt(path.string(), 1000),
                       os::path_exists(path) ? " is not a file." : " does not exist.")};
    }
    prompt.images.push_back(std::move(path));
  }
  if (args.output_schema) prompt.output_schema.emplace(std::move(*args.output_schema));
  if (args.fast) prompt.service_tier.emplace(*args.fast ? kFastTier : "default");
  return prompt;
}

/// The target that the arguments name, or the default one.
Result<Target> target_of(const ReviewArguments& args) {
  std::vector<Target> targets;
  if (args.base) targets.push_back({Target::Kind::kBase, *args.base});
  if (args.commit) targets.push_back({Target::Kind::kCommit, *args.commit});
  if (args.uncommitted.value_or(false)) targets.push_back({Target::Kind::kUncommitted});
  if (targets.size() <= 1) return targets.empty() ? Target{} : targets.front();
  return Error{"A review has one target: give one of `uncommitted`, `base` and `commit`."};
}

Result<Series> first_round(const ReviewArguments& args, Target target) {
  if (args.cwd.empty())
    return Error{"`cwd` is required, unless `thread_id` names an earlier review."};
  if (target.kind == Target::Kind::kDefault && args.instructions)
    target.kind = Target::Kind::kInstructions;
  if (target.kind == Target::Kind::kDefault && args.uncommitted == false)
    return Error{"With `uncommitted: false`, give `base`, `commit` or `instructions`."};
  return Series{.cwd = args.cwd.string(),
                .target = std::move(target),
                .focus = args.instructions.value_or(""),
                .rounds = {{}}};
}

/// The arguments may repeat the first round's directory and target, but not change them.
Result<Series> further_round(const ReviewArguments& args, const Target& target,
                             const fs::path& home) {
  auto series = Series::read(home, *args.thread_id);
  if (!series) return series;
  const bool same_target =
      target.kind == Target::Kind::kDefault ||
      (target.kind == series->target.kind && target.name == series->target.name);
  if (!same_target ||
      (!args.cwd.empty() && os::real_path(args.cwd) != os::real_path(series->cwd))) {
    return Error{cat("A further round keeps its review's directory, ", series->cwd,
                     ", and its target, ", to_json(encoded(series->target)),
                     ". Leave out `thread_id` to review something else.")};
  }
  series->rounds.push_back({.instructions = args.instructions.value_or("")});
  return series;
}

template <class Thread, class Work>
Result<Request> request_of(Result<Thread> thread, Result<Work> work, const TurnArguments& args) {
  if (!thread) return thread.error();
  if (!work) return work.error();
  return Request{
      TurnRequest{std::move(*thread), std::move(*work), args.model, args.effort, args.timeout}};
}

}  // namespace

Result<Request> request_for(AskArguments args, const codex::ThreadDefaults& /*defaults*/) {
  return request_of(thread_at(args, args.sandbox), prompt_of(args, args.cwd), args);
}

Result<Request> request_for(ReviewArguments args, const codex::ThreadDefaults& defaults) {
  const auto target = target_of(args);
  if (!target) return target.error();
  auto series =
      args.thread_id ? further_round(args, *target, defaults.home) : first_round(args, *target);
  if (!series) return series.error();
  args.model = series->model = args.model ? args.model : series->model;
  args.effort = series->effort = args.effort ? args.effort : series->effort;
  auto thread = thread_at({series->cwd, args.skip_git_check || args.thread_id},
                          protocol::SandboxMode::kReadOnly);
  // A `review_model` in config.toml would beat the thread's model.
  if (thread && args.model) thread->settings.config["review_model"] = *args.model;
  auto request =
      request_of<codex::NewThread, codex::Review>(std::move(thread), codex::Review{}, args);
  if (request) request->series = std::move(*series);
  return request;
}

Result<Request> request_for(FollowupArguments args, const codex::ThreadDefaults& defaults) {
  fs::path cwd = defaults.cwd;
  if (!args.images.empty()) {
    const codex::ThreadStore store(defaults.home);
    if (const auto record = store.read(args.thread_id).record) {
      cwd = record->cwd;
    }
  }
  return request_of<codex::OldThread>(codex::OldThread{args.thread_id}, prompt_of(args, cwd), args);
}

}  // namespace shim::tools::review
