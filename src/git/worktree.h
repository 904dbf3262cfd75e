#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "git/repository.h"
#include "git/task.h"

namespace shim::git {

struct Worktree {
  Repository repository;
  /// What could not be read in the project, and so is missing although it is not ignored.
  std::vector<std::string> left_out;
};

/// Makes `folder`, which must not exist, a detached worktree of `project` with a copy of its index
/// and of its tracked and untracked files, less those in `hidden`, which is sorted. Submodules come
/// as plain files. It also saves a `snapshot` of the new tree, as `save_snapshot` does. A failure
/// leaves no worktree behind.
Task add_worktree(os::EventLoop& loop, const Repository& project,
                  const std::vector<std::string>& hidden, const std::filesystem::path& folder,
                  const std::filesystem::path& snapshot, Done<Worktree> done);

/// Deletes `folder` and git's entry for it, whichever of them exist. `common_dir` is the project's.
Result<> remove_worktree(const std::filesystem::path& common_dir,
                         const std::filesystem::path& folder);

}  // namespace shim::git
