#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "git/task.h"
#include "git/writer.h"
#include "jobs/changes/read_probe.h"
#include "jobs/store/job_store.h"

namespace shim::jobs {

/// The working tree of a job, for its worker: the project's or a worktree. It takes a snapshot
/// before the job, and saves the job's change after it. The worker holds the tree's lock meanwhile.
class Workspace {
public:
  struct Ready {
    /// The job's directory in a new worktree.
    std::optional<std::string> cwd;
    std::vector<std::string> warnings;
  };

  Workspace(os::EventLoop& loop, JobStore& store, const std::string& id, const JobSpec& spec);

  /// Empty if the job writes in no tree.
  const std::string& root() const { return root_; }
  bool is_worktree() const { return worktree_folder_.has_value(); }

  /// Names the tree of a job whose spec did not. It must come before `prepare`.
  void set_root(std::string root);

  /// Whether `prepare` copies files out of the project.
  bool copies_project() const;

  /// No file that `probe` finds hidden is copied. Fails only if a worktree cannot be made. `done`
  /// may be called from inside this call.
  void prepare(const std::optional<ReadProbe>& probe, git::Done<Ready> done);

  /// Ends a `prepare` that is under way, and saves the change. `done` gets a warning if that
  /// failed, and may be called from inside this call.
  void finish(std::function<void(std::optional<std::string> warning)> done);

private:
  os::EventLoop& loop_;
  JobStore& store_;
  JobFiles files_;
  std::string root_;
  std::optional<std::filesystem::path> worktree_folder_;
  /// The directory in the project, if a worktree is to be made of it.
  std::optional<std::filesystem::path> copy_of_;
  std::optional<git::Writer> writer_;
  bool has_snapshot_ = false;
  git::Task task_;
};

/// Removes the worktrees that have not been used for JobStore::kKept, unless they hold work that
/// has not been applied. It runs the loop until it has finished.
void expire_worktrees(os::EventLoop& loop, const JobStore& store, WallTime now);

}  // namespace shim::jobs
