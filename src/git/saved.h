#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "git/changes.h"
#include "git/repository.h"
#include "git/task.h"

// Snapshots and changes that are kept on the disk, so that another process can go on with them.
// Each lies in a folder of its own, which the caller names with an absolute path and later deletes.
namespace shim::git {

/// A snapshot may hold much, and is of no more use once its changes are saved. `hidden` is as for
/// `take_snapshot`.
Task save_snapshot(os::EventLoop& loop, const Repository& repository,
                   const std::vector<std::string>& hidden, const std::filesystem::path& snapshot,
                   Done<> done);

/// Takes a new snapshot of the tree that `earlier` is of. This is the way to take one in a worktree
/// from `add_worktree`, whose `.git` file the model may have rewritten.
Task save_next_snapshot(os::EventLoop& loop, const std::filesystem::path& earlier,
                        const std::filesystem::path& snapshot, Done<> done);

/// Saves in `change` how the tree now differs from `snapshot`, with a patch and all that `apply`
/// and `undo` need. It leaves `overlapped` to the caller's `Writer`.
Task save_changes(os::EventLoop& loop, const std::filesystem::path& snapshot,
                  const std::filesystem::path& change, Done<Changes> done);

}  // namespace shim::git
