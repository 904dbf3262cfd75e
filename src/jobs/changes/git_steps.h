#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <system_error>
#include <vector>

#include "git/changes.h"
#include "git/task.h"
#include "jobs/store/job_store.h"

// Work on changes takes several steps of the git layer. It is written as straight code, and runs as
// one git::Task on that task's thread, where it must not use a JobStore's locks.
namespace shim::jobs {

/// The steps have time limits of their own.
inline constexpr Duration kLongestGitWork = 24h;

/// Runs `function(loop, arguments..., done)` of the git layer to its end.
template <class T = std::monostate, class Function, class... Arguments>
Result<T> run_step(git::Context& context, Function function, const Arguments&... arguments) {
  std::optional<Result<T>> result;
  const git::Task task =
      function(context.loop(), arguments..., [&](Result<T> value) { result = std::move(value); });
  context.wait([&] { return result.has_value(); });
  if (!result) return context.stop_reason();
  return std::move(*result);
}

inline void remove_folder(const std::filesystem::path& folder) {
  std::error_code ignored;
  std::filesystem::remove_all(folder, ignored);
}

Diff diff_of(const git::Changes& changes);

/// Saves how the tree differs from the job's snapshot as the job's change, and removes the
/// snapshot. `worker_gone` says that the job's worker did not do this at the job's end.
/// `overlapped` is as in git::Changes.
Result<> save_job_change(git::Context& context, const JobFiles& files, bool worker_gone,
                         bool overlapped = false);

/// The ended jobs of the tree at `root` whose change is still to be saved, because their worker
/// died or the disk was full. That must be done before anything else changes the tree.
std::vector<JobFiles> jobs_with_unsaved_change(JobStore& store, const std::string& root);

}  // namespace shim::jobs
