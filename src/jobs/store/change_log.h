#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "jobs/store/job_store.h"
#include "os/record_store.h"

namespace shim::jobs {

/// What has been done with the change of one job, or with that of one worktree and all its jobs.
/// It is kept in the job's folder or beside the worktree, and names folders that lie there.
/// Only the holder of the tree's lock may write it.
struct ChangeLog {
  /// The root of the user's working tree, and for a worktree, git's folder that lists it.
  std::string project;
  std::string common_dir;
  /// The saved changes that are in the project now, oldest first.
  std::vector<std::string> applied;
  /// The snapshot of the worktree as it was when it was last applied.
  std::string base;
  /// After an undo: the saved change that redoes it.
  std::optional<std::string> undone;
  WallTime used_at;

  /// The name under which an undo at `time` saves its change.
  static std::string undo_name(WallTime time);

  static Result<ChangeLog> read(const std::filesystem::path& folder);
  Result<> write(const std::filesystem::path& folder);
};

/// The snapshot of a worktree as it was made.
inline constexpr const char* kFirstBase = "base";

/// Holds a folder for each worktree, named for the job that made it.
std::filesystem::path worktrees_folder(const JobStore& store);

/// The root of the worktree in such a folder. It has the project's name, which tools may show.
std::filesystem::path worktree_in(const std::filesystem::path& folder,
                                  const std::filesystem::path& project);

/// Whether the change of the ended `job` has been undone, and not applied again.
bool is_undone(const JobStore& store, const Job& job);

/// The folder of the project that `folder` stands for, if it lies in one of our worktrees.
/// Otherwise, `folder` itself.
std::filesystem::path original_of(const JobStore& store, const std::filesystem::path& folder);

/// The folder of the worktree's log, if `root` is the root of one of our worktrees.
std::optional<std::filesystem::path> folder_of_worktree(const JobStore& store,
                                                        const std::filesystem::path& root);

}  // namespace shim::jobs
