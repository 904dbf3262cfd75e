#include "jobs/changes/actions.h"

#include <vector>

#include "base/text.h"
#include "git/apply.h"
#include "git/saved.h"
#include "git/worktree.h"
#include "jobs/changes/git_steps.h"
#include "jobs/store/change_log.h"
#include "os/files.h"

namespace shim::jobs {
namespace {

namespace fs = std::filesystem;

/// A job that ran in the project has no log until its change is undone.
Result<ChangeLog> log_of(const ChangeLocation& change) {
  auto log = ChangeLog::read(change.folder);
  if (log || change.worktree) return log;
  const auto diff = change.files.diff();
  if (!diff) return Error{"No change was saved for this job. Its warnings may say why."};
  if (diff->files.empty()) return Error{"The job changed no file."};
  if (!diff->changed_later.empty()) {
    return Error{
        cat("No file was changed. The job's change was saved only after others had changed these "
            "files: ",
            git::name_some(diff->changed_later), ". Take what you need from ",
            diff->patch_file.value_or(""), ".")};
  }
  return ChangeLog{.project = change.project,
                   .applied = {change.files.change().filename().string()}};
}

std::string new_name(std::string_view kind) { return cat(kind, "-", ordered_name(wall_time())); }

/// Runs git::apply or git::undo on the saved changes called `names`, and saves what it did as
/// `record`.
template <class Function>
Result<Diff> change_project(git::Context& context, Function function, const ChangeLocation& change,
                            const std::vector<std::string>& names, const std::string& record) {
  constexpr std::size_t kMostNamed = 100;
  std::vector<fs::path> saved;
  saved.reserve(names.size());
  for (const auto& name : names) saved.push_back(change.folder / name);
  auto applied = run_step<git::Applied>(context, function, fs::path(change.project), saved,
                                        change.folder / record);
  if (!applied)
    return Error{cat("The project's files could not be changed: ", applied.error().message, ".")};
  auto& conflicts = applied->conflicts;
  if (conflicts.empty()) return diff_of(applied->changes);
  const std::size_t count = conflicts.size();
  if (count > kMostNamed) conflicts.resize(kMostNamed);
  return Error{cat("No file was changed, because other edits in ", change.project,
                   " conflict with the job's in: ", join(conflicts, ", "),
                   count > kMostNamed ? cat(" and ", count - kMostNamed, " more") : "",
                   ". If a later job made those edits, undo that one first.")};
}

Diff logged(Diff diff, ChangeLog& log, const fs::path& folder) {
  if (const auto written = log.write(folder); !written) {
    diff.warnings.push_back(cat(
        "The files were changed, but that could not be recorded: ", written.error().message, "."));
  }
  return diff;
}

Result<Diff> apply_worktree(git::Context& context, const ChangeLocation& change, ChangeLog& log) {
  const fs::path& folder = change.folder;
  const std::string next_base = new_name("base");
  const std::string unapplied = new_name("unapplied");
  const std::string record = new_name("applied");
  const auto apply = [&]() -> Result<Diff> {
    const auto taken =
        run_step(context, git::save_next_snapshot, folder / log.base, folder / next_base);
    const auto changes = taken ? run_step<git::Changes>(context, git::save_changes,
                                                        folder / log.base, folder / unapplied)
                               : taken.error();
    if (!changes)
      return Error{cat("The worktree could not be read: ", changes.error().message, ".")};
    if (changes->files.empty() && changes->partial.empty()) {
      return Error{log.applied.empty() ? "The job changed no file."
                                       : "All of the job's change has been applied already."};
    }
    return change_project(context, git::apply, change, {unapplied}, record);
  };
  auto diff = apply();
  remove_folder(folder / unapplied);
  if (!diff) {
    remove_folder(folder / next_base);
    return diff;
  }
  log.base = next_base;
  log.applied.push_back(record);
  log.undone.reset();
  return logged(std::move(*diff), log, folder);
}

}  // namespace

Result<Diff> apply_change(git::Context& context, const ChangeLocation& change) {
  auto log = log_of(change);
  if (!log) return log.error();
  if (change.worktree && os::path_exists(*change.worktree))
    return apply_worktree(context, change, *log);
  const auto undone = log->undone;
  if (!undone) {
    return Error{change.worktree
                     ? "The job's worktree has been discarded."
                     : "The job ran in the project itself, so its change is there already."};
  }
  const std::string record = new_name("applied");
  auto diff = change_project(context, git::apply, change, {*undone}, record);
  if (!diff) return diff;
  log->applied = {record};
  log->undone.reset();
  return logged(std::move(*diff), *log, change.folder);
}

Result<Diff> undo_change(git::Context& context, const ChangeLocation& change) {
  auto log = log_of(change);
  if (!log) return log.error();
  if (log->applied.empty()) {
    if (log->undone) return Error{"The job's change has been undone already."};
    return Error{os::path_exists(change.worktree.value_or(""))
                     ? "The job's change is only in its worktree, which `discard` removes."
                     : "The job's worktree has been discarded, and nothing of it was applied."};
  }
  const std::string record = ChangeLog::undo_name(wall_time());
  auto diff = change_project(context, git::undo, change, log->applied, record);
  if (!diff) return diff;
  log->applied.clear();
  log->undone = record;
  log->base = kFirstBase;
  return logged(std::move(*diff), *log, change.folder);
}

Result<Diff> discard_worktree(const ChangeLocation& change) {
  if (!change.worktree) return Error{"The job has no worktree. `undo` takes its change back."};
  const auto log = log_of(change);
  if (!log) return log.error();
  const auto removed = git::remove_worktree(log->common_dir, *change.worktree);
  if (!removed)
    return Error{cat("The worktree could not be removed: ", removed.error().message, ".")};
  return Diff();
}

}  // namespace shim::jobs
