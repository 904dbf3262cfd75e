#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "git/changes.h"
#include "git/task.h"

namespace shim::git {

struct Applied {
  /// The files that stood in the way. If there are any, nothing was changed.
  std::vector<std::string> conflicts;
  /// What was brought in, or what was taken back. Its patch always reads forwards, so after an undo
  /// it restores what the undo removed.
  Changes changes;
};

/// Brings saved `changes`, oldest first, into the working tree at `root`: all of them or nothing.
/// A text file that has changed since is merged, unless the same lines changed.
/// Before any file is touched, what will happen is saved as a change in `record`, a folder that
/// must not exist yet. Undoing `record` takes back exactly what this did.
/// Dropping the task leaves the tree either untouched or with all of the change.
Task apply(os::EventLoop& loop, const std::filesystem::path& root,
           const std::vector<std::filesystem::path>& changes, const std::filesystem::path& record,
           Done<Applied> done);

/// The reverse of `apply`, with `changes` again given oldest first. Applying `record` redoes them.
/// It keeps the files that a change moved in from outside its snapshot, and warns of those.
Task undo(os::EventLoop& loop, const std::filesystem::path& root,
          const std::vector<std::filesystem::path>& changes, const std::filesystem::path& record,
          Done<Applied> done);

}  // namespace shim::git
