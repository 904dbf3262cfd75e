#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "git/task.h"
#include "jobs/store/job_files.h"

// Applying, undoing and discarding a job's change. Each is all or nothing, and runs as in
// git_steps.h.
namespace shim::jobs {

/// Where the change of an ended job is.
struct ChangeLocation {
  JobFiles files;
  /// The root of the user's working tree.
  std::string project;
  /// Holds the ChangeLog.
  std::filesystem::path folder;
  /// The root of the job's worktree. None if the job ran in the project.
  std::optional<std::string> worktree;
};

/// Brings into the project what the worktree holds and the project has not yet been given. For a
/// job with no worktree, or none any more, it reverses an undo.
Result<Diff> apply_change(git::Context& context, const ChangeLocation& change);

/// Takes back all of the change that is in the project. The patch of the result restores it.
Result<Diff> undo_change(git::Context& context, const ChangeLocation& change);

/// Removes the worktree. What has been applied stays, and can still be undone.
Result<Diff> discard_worktree(const ChangeLocation& change);

}  // namespace shim::jobs
