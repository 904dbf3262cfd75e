#include "tools/review/target.h"

#include <algorithm>
#include <array>
#include <map>

#include "base/scrub.h"
#include "base/text.h"
#include "git/process.h"
#include "git/status.h"

namespace shim::tools::review {
namespace {

using Kind = Target::Kind;

/// In the order of `Kind`.
constexpr std::array<std::string_view, 5> kKindNames{"default", "uncommitted", "base", "commit",
                                                     "instructions"};

class Resolver {
public:
  Resolver(git::Context& context, git::Repository repository, std::filesystem::path scratch)
      : context_(context), repository_(std::move(repository)), scratch_(std::move(scratch)) {}

  Resolved run(Target target) {
    start(lookup_of("HEAD^{commit}"));
    if (!target.name.empty() && !target.name.starts_with('-')) {
      start(lookup_of(target.name + "^{commit}"));
      if (target.kind == Kind::kBase) start(lookup_of(target.name + "@{upstream}^{commit}"));
    }
    // The first round of a review with no named target always needs this answer.
    if (target.name.empty() && !target.head) is_clean();
    const auto earlier_head = std::exchange(target.head, commit_of("HEAD"));
    const auto resolved = target.kind == Kind::kCommit ? find_commit(target)
                          : target.kind == Kind::kBase ? find_base(target, earlier_head)
                          : target.kind == Kind::kUncommitted
                              ? find_uncommitted(target, earlier_head)
                              : choose_default(target);
    if (failure_)
      return Refusal{cat("The repository could not be read: ", failure_->message), kGitFailed};
    if (!resolved) return Refusal{resolved.error().message};
    return target;
  }

private:
  using Args = std::vector<std::string>;

  /// Starts a command, unless it has been started, so that it runs beside others.
  git::Process& start(const Args& args) {
    return commands_.try_emplace(args, context_, git::Invocation{repository_, args}).first->second;
  }

  /// Git's one-line answer, or nothing if its answer is no.
  std::optional<std::string> ask(const Args& args, int highest_success = 1) {
    git::Process& git = start(args);
    const auto output = git.finish(highest_success);
    if (!output && !failure_) failure_ = output.error();
    const bool says_yes = output && git.exit_code() == 0;
    commands_.erase(args);
    if (!says_yes) return std::nullopt;
    return std::string(trim(*output));
  }

  static Args lookup_of(const std::string& name) {
    return {"rev-parse", "--verify", "--quiet", name};
  }

  std::optional<std::string> object_of(const std::string& name) {
    if (name.starts_with('-')) return std::nullopt;
    // Git dies, with 128, on `@{upstream}` of a branch that has none.
    return ask(lookup_of(name), contains(name, "@{") ? 128 : 1);
  }

  std::optional<std::string> commit_of(const std::string& name) {
    return object_of(name + "^{commit}");
  }

  bool is_ancestor(const std::string& older, const std::string& newer) {
    return ask({"merge-base", "--is-ancestor", older, newer}).has_value();
  }

  bool same_files(const std::string& a, const std::string& b) {
    if (a == b) return true;
    start(lookup_of(b + "^{tree}"));
    return object_of(a + "^{tree}") == object_of(b + "^{tree}");
  }

  bool is_clean() {
    if (!clean_) {
      const auto changed = git::has_uncommitted_changes(context_, repository_, scratch_);
      if (!changed) failure_ = changed.error();
      clean_ = changed && !*changed;
    }
    return *clean_;
  }

  Error unknown(const std::string& name) const {
    return {cat("The repository at ", repository_.root.string(), " has no branch or commit `",
                quote_line(name, 200), "`.")};
  }

  static Error nothing_to_review(std::string_view why) {
    return {
        cat("There is nothing to review: ", why,
            ". Name other changes with `base` or `commit`, or describe them in `instructions`.")};
  }

  Result<> find_commit(Target& target) {
    const auto named = commit_of(target.name);
    const bool is_later_round = target.commit.has_value();
    // Fixes may lie on top of an earlier round's commit. If they replaced it, the name is followed.
    const bool stays = is_later_round && commit_of(*target.commit) &&
                       (!named || is_ancestor(*target.commit, *named));
    if (!stays) target.commit = named;
    if (!target.commit) return unknown(target.name);
    if (!same_files(*target.commit, *target.commit + "^")) return {};
    return nothing_to_review(cat("the commit ", *target.commit, " changes no file"));
  }

  bool is_checked_out(const std::string& name) {
    const auto branch = ask({"symbolic-ref", "--quiet", "HEAD"});
    return branch && (branch == name || branch == "refs/heads/" + name || branch == "refs/" + name);
  }

  /// Whether a later round must keep the earlier round's base, because to follow the base's name
  /// would drop the fixes or the reviewed work from the review.
  bool base_stays(const Target& target, const std::optional<std::string>& earlier_head) {
    if (!earlier_head || !target.head || !target.commit || !target.merge_base) return false;
    if (!commit_of(*target.commit) || !is_ancestor(*target.merge_base, *target.head)) return false;
    const bool is_relative = target.name == "HEAD" || target.name == "@" ||
                             target.name.find_first_of("~^") != std::string::npos;
    if (is_relative || is_checked_out(target.name)) return true;
    // The work may have been pushed or merged to the base.
    const auto now = commit_of(target.name);
    if (!now || now == target.commit || !commit_of(*earlier_head)) return false;
    const auto shared = ask({"merge-base", *now, *earlier_head});
    return shared && shared != target.merge_base && is_ancestor(*target.merge_base, *shared);
  }

  Result<> find_base(Target& target, const std::optional<std::string>& earlier_head) {
    const bool stays = base_stays(target, earlier_head);
    if (!stays) target.commit = commit_of(target.name);
    if (!target.commit) return unknown(target.name);
    // A local branch often lags behind its remote one, and what it lacks is not the author's work.
    const auto upstream = stays ? std::nullopt : commit_of(target.name + "@{upstream}");
    if (upstream && is_ancestor(*target.commit, *upstream)) target.commit = upstream;
    target.merge_base =
        target.head ? ask({"merge-base", *target.head, *target.commit}) : std::nullopt;
    if (!target.merge_base) {
      return Error{cat("HEAD and `", target.name,
                       "` have no commit in common. If the clone is "
                       "shallow, `git fetch --unshallow` gets their history.")};
    }
    if (!same_files(*target.merge_base, *target.head) || !is_clean()) return {};
    return nothing_to_review(
        cat("the working tree is clean, and has no changes against `", target.name, "`"));
  }

  /// Changes that have been committed since an earlier round are still the subject.
  Result<> find_uncommitted(Target& target, const std::optional<std::string>& earlier_head) {
    const auto first = target.merge_base ? target.merge_base : earlier_head;
    target.merge_base.reset();
    if (first && target.head && first != target.head && commit_of(*first)) {
      target.merge_base = ask({"merge-base", *first, *target.head});
    }
    if (target.merge_base && !same_files(*target.merge_base, *target.head)) return {};
    if (!is_clean()) return {};
    return nothing_to_review("there are no staged, unstaged or untracked changes");
  }

  Result<> choose_default(Target& target) {
    target.kind = is_clean() ? Kind::kBase : Kind::kUncommitted;
    if (target.kind == Kind::kUncommitted) return {};
    const auto remote = ask({"symbolic-ref", "--quiet", "--short", "refs/remotes/origin/HEAD"});
    const auto configured = ask({"config", "init.defaultBranch"});
    for (const auto& name : std::initializer_list<std::optional<std::string>>{
             remote, "origin/main", "origin/master", configured, "main", "master"}) {
      if (!name || !commit_of(*name)) continue;
      target.name = *name;
      return find_base(target, std::nullopt);
    }
    return nothing_to_review("the working tree is clean, and no default branch was found");
  }

  git::Context& context_;
  git::Repository repository_;
  std::filesystem::path scratch_;
  std::map<Args, git::Process> commands_;
  std::optional<bool> clean_;
  /// Set if git could not answer, which makes every conclusion void.
  std::optional<Error> failure_;
};

}  // namespace

bool decode(const json::value& value, Target& out, const Path& path) {
  const ObjectReader in(value, path);
  std::string kind;
  if (!in || !in.required("kind", kind)) return false;
  const auto* found = std::find(kKindNames.data(), kKindNames.data() + kKindNames.size(), kind);
  if (found == kKindNames.data() + kKindNames.size()) return (path / "kind").fail("is unknown");
  out.kind = static_cast<Kind>(found - kKindNames.data());
  return in.optional("name", out.name) && in.optional("commit", out.commit) &&
         in.optional("merge_base", out.merge_base) && in.optional("head", out.head);
}

void encode(const Target& target, json::value& out) {
  ObjectWriter fields(out);
  fields.put("kind", kKindNames.at(static_cast<std::size_t>(target.kind)));
  if (!target.name.empty()) fields.put("name", target.name);
  fields.put("commit", target.commit).put("merge_base", target.merge_base).put("head", target.head);
}

Resolved resolve(git::Context& context, const std::filesystem::path& cwd, Target target,
                 const std::filesystem::path& scratch) {
  auto repository = git::find_repository(cwd);
  if (!repository) {
    return Refusal{cat("There is nothing to review: ", cwd.string(),
                       " is not in a git repository. Say what to review in `instructions` alone.")};
  }
  context.set_project(repository->root);
  return Resolver(context, std::move(*repository), scratch).run(std::move(target));
}

}  // namespace shim::tools::review
