#include "jobs/changes/git_steps.h"

#include <algorithm>

#include "base/text.h"
#include "git/saved.h"
#include "os/file_tree.h"
#include "os/files.h"

namespace shim::jobs {
namespace {

/// A running worker renews the time of its log every second, and its commands end soon after it.
/// A file that is moved or unpacked keeps its time of writing, so its time of change counts too.
std::vector<std::string> changed_after_worker(const JobFiles& files, const git::Changes& changes) {
  const auto last_alive =
      os::FileTree(files.folder()).inspect(files.log().filename().string()).modified;
  os::FileTree tree(changes.root);
  git::Changes later{.root = changes.root};
  for (const auto& file : changes.files) {
    const auto info = tree.inspect(file.path);
    if (std::max(info.modified, info.changed) >= last_alive + 3s / 1ns) later.files.push_back(file);
  }
  return diff_of(later).files;
}

}  // namespace

Diff diff_of(const git::Changes& changes) {
  Diff diff{.warnings = changes.warnings()};
  for (const auto& file : changes.files) {
    diff.files.push_back((changes.root / file.path).make_preferred().string());
    diff.lines_added += file.added_lines;
    diff.lines_removed += file.removed_lines;
  }
  if (!changes.patch_file.empty()) diff.patch_file = changes.patch_file.string();
  return diff;
}

Result<> save_job_change(git::Context& context, const JobFiles& files, bool worker_gone,
                         bool overlapped) {
  remove_folder(files.change());
  auto changes =
      run_step<git::Changes>(context, git::save_changes, files.snapshot(), files.change());
  if (!changes) return changes.error();
  changes->overlapped = overlapped;
  Diff diff = diff_of(*changes);
  if (worker_gone) diff.changed_later = changed_after_worker(files, *changes);
  if (!diff.changed_later.empty()) {
    diff.warnings.push_back(
        cat("These files were last changed after the job had ended, so the change holds "
            "work that is not the job's: ",
            git::name_some(diff.changed_later), "."));
  }
  auto written = files.write(diff);
  if (written) remove_folder(files.snapshot());
  return written;
}

std::vector<JobFiles> jobs_with_unsaved_change(JobStore& store, const std::string& root) {
  std::vector<JobFiles> found;
  for (const auto& id : store.ids_of(root)) {
    const JobFiles files = store.files(id);
    if (!os::path_exists(files.snapshot())) continue;
    const auto job = store.read(id);
    const auto spec = files.spec();
    if (!job || !job->ended() || !spec || job->worktree.value_or(spec->tree) != root) continue;
    // A job that had no turn has changed nothing, and its snapshot may be unfinished.
    job->turns == 0 ? remove_folder(files.snapshot()) : found.push_back(files);
  }
  return found;
}

}  // namespace shim::jobs
