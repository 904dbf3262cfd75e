#include "jobs/changes/workspace.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "git/listing.h"
#include "git/saved.h"
#include "git/worktree.h"
#include "jobs/changes/git_steps.h"
#include "jobs/store/change_log.h"
#include "os/file_tree.h"
#include "os/files.h"

namespace shim::jobs {
namespace {

namespace fs = std::filesystem;
using Paths = std::vector<std::string>;

/// Adds `path` and all below it, each folder before what it holds. It follows no link.
void add_with_contents(const fs::path& root, const fs::path& path, Paths& paths) {
  std::error_code ignored;
  const auto status = fs::symlink_status(root / path, ignored);
  if (fs::exists(status)) paths.push_back(path.generic_string());
  if (!fs::is_directory(status)) return;
  for (const auto& name : os::list_names(root / path)) add_with_contents(root, path / name, paths);
}

/// Codex's own files hold the project's settings and restrictions, and are often ignored by git.
Paths codex_files_of(const fs::path& project, const fs::path& to_cwd) {
  Paths paths;
  for (fs::path at = to_cwd;; at = at.parent_path()) {
    for (const char* name : {".codex", "AGENTS.md", "AGENTS.override.md"})
      add_with_contents(project, at / name, paths);
    if (at.empty()) return paths;
  }
}

/// Copies those of `paths` that the worktree lacks. It follows no link: what one leads to may be
/// missing, huge or denied to the job. A new link leads to the same place as the project's.
Result<> copy_missing(const fs::path& project, const fs::path& worktree, const Paths& paths) {
  using Kind = os::FileInfo::Kind;
  for (const auto& path : paths) {
    const auto folder = fs::path(path).parent_path().generic_string();
    os::FileTree copies(worktree);
    if (copies.inspect(path).kind != Kind::kAbsent) continue;
    if (!folder.empty() && copies.inspect(folder).kind != Kind::kFolder) continue;
    const fs::path original = project / path;
    std::error_code failed;
    const auto from = fs::symlink_status(original, failed);
    if (fs::is_symlink(from)) fs::create_symlink(os::real_path(original), worktree / path, failed);
    if (fs::is_regular_file(from)) fs::copy_file(original, worktree / path, failed);
    if (fs::is_directory(from)) fs::create_directory(worktree / path, failed);
    if (failed) return Error{cat("cannot copy ", original.string(), ": ", failed.message())};
  }
  return {};
}

/// Those of the project's files, and of `others`, that `probe` finds hidden.
Result<Paths> hidden_files(git::Context& context, const std::optional<ReadProbe>& probe,
                           const git::Repository& project, Paths others = {}) {
  if (!probe) return Paths();
  context.set_project(project.root);
  auto listing = git::list_files(context, project, git::Detail::kPaths);
  if (!listing) return listing.error();
  for (auto& file : listing->files) others.push_back(std::move(file.path));
  return probe->hidden_among(context, project.root, std::move(others));
}

Result<Workspace::Ready> make_worktree(git::Context& context, const std::optional<ReadProbe>& probe,
                                       const fs::path& cwd, const fs::path& folder) {
  const auto project = git::find_repository(cwd);
  if (!project) return Error{cat(cwd.string(), " is not in a git repository")};
  const fs::path to_cwd = os::path_inside(project->root, os::real_path(cwd)).value_or("");
  const Paths codex_files = codex_files_of(project->root, to_cwd);
  const auto hidden = hidden_files(context, probe, *project, codex_files);
  if (!hidden) return hidden.error();
  for (const auto& path : codex_files) {
    if (!std::ranges::binary_search(*hidden, path)) continue;
    return Error{cat("your administrator's policy hides ", git::name_some({path}),
                     ", which Codex would need there. Leave out `worktree`")};
  }

  // The log comes first, so that expiry finds whatever a killed worker leaves.
  ChangeLog log{project->root.string(), project->common_dir().string(), {}, kFirstBase};
  const fs::path root = worktree_in(folder, project->root);
  auto step = log.write(folder);
  if (step) step = os::make_private_folder(root.parent_path());
  if (!step) return step.error();
  const auto worktree = run_step<git::Worktree>(context, git::add_worktree, *project, *hidden, root,
                                                folder / kFirstBase);
  if (!worktree) return worktree.error();

  Workspace::Ready ready{os::normal_path(root, to_cwd).string()};
  step = os::make_private_folder(root / to_cwd);
  if (step) step = copy_missing(project->root, root, codex_files);
  if (!step) return step.error();
  Paths left_out = *hidden;
  left_out.insert(left_out.end(), worktree->left_out.begin(), worktree->left_out.end());
  if (!left_out.empty()) {
    ready.warnings.push_back(
        cat("These files could not be read, and are missing from the worktree: ",
            git::name_some(left_out), "."));
  }
  return ready;
}

/// A worktree that cannot be compared counts as holding work.
bool holds_unapplied_work(git::Context& context, const fs::path& folder, const ChangeLog& log) {
  if (!os::path_exists(worktree_in(folder, log.project)) || !os::path_exists(folder / log.base))
    return false;
  const fs::path scratch = folder / "unapplied";
  remove_folder(scratch);
  const auto changes =
      run_step<git::Changes>(context, git::save_changes, folder / log.base, scratch);
  remove_folder(scratch);
  return !changes || !changes->files.empty() || !changes->partial.empty();
}

}  // namespace

Workspace::Workspace(os::EventLoop& loop, JobStore& store, const std::string& id,
                     const JobSpec& spec)
    : loop_(loop), store_(store), files_(store.files(id)) {
  if (spec.worktree) copy_of_ = spec.cwd;
  set_root(copy_of_ ? worktree_in(worktrees_folder(store) / id, tree_of(*copy_of_)).string()
                    : spec.tree);
}

void Workspace::set_root(std::string root) {
  root_ = std::move(root);
  worktree_folder_ = folder_of_worktree(store_, root_);
}

bool Workspace::copies_project() const {
  return copy_of_ || (!worktree_folder_ && !root_.empty() && git::repository_at(root_));
}

void Workspace::prepare(const std::optional<ReadProbe>& probe, git::Done<Ready> done) {
  const auto repository = root_.empty() ? std::nullopt : git::repository_at(root_);
  if (!repository && !copy_of_) return done(Ready());
  writer_.emplace(store_.folder().parent_path(), root_);
  const auto work =
      [probe, repository, copy_of = copy_of_, folder = worktree_folder_,
       snapshot = files_.snapshot(),
       unsaved = jobs_with_unsaved_change(store_, root_)](git::Context& context) -> Result<Ready> {
    for (const auto& files : unsaved) save_job_change(context, files, true);
    auto ready = copy_of && folder ? make_worktree(context, probe, *copy_of, *folder) : Ready();
    if (!ready) return Error{cat("The worktree could not be made: ", ready.error().message, ".")};
    Result<> taken;
    if (folder) {
      if (auto log = ChangeLog::read(*folder)) log->write(*folder);
      taken = run_step(context, git::save_next_snapshot, *folder / kFirstBase, snapshot);
    } else if (repository) {
      const auto hidden = hidden_files(context, probe, *repository);
      taken = hidden ? run_step(context, git::save_snapshot, *repository, *hidden, snapshot)
                     : hidden.error();
    }
    if (taken) return ready;
    remove_folder(snapshot);
    ready->warnings.push_back(
        cat("No snapshot of the working tree could be taken (", taken.error().message,
            "), so `changed_files` has only what Codex patched, and there is no diff."));
    return ready;
  };
  task_ =
      git::Task(loop_, kLongestGitWork, work, [this, done = std::move(done)](Result<Ready> ready) {
        has_snapshot_ = os::path_exists(files_.snapshot());
        done(std::move(ready));
      });
}

void Workspace::finish(std::function<void(std::optional<std::string>)> done) {
  task_ = {};
  const bool overlapped = writer_ && writer_->overlapped();
  writer_.reset();
  if (!has_snapshot_) {
    remove_folder(files_.snapshot());
    return done(std::nullopt);
  }
  const auto work = [files = files_, overlapped](git::Context& context) {
    return save_job_change(context, files, false, overlapped);
  };
  task_ = git::Task(loop_, kLongestGitWork, work, [done = std::move(done)](const Result<>& saved) {
    if (saved) return done(std::nullopt);
    done(cat("The job's change could not be saved when it ended: ", saved.error().message, "."));
  });
}

void expire_worktrees(os::EventLoop& loop, const JobStore& store, WallTime now) {
  for (const auto& folder : os::list_folder(worktrees_folder(store))) {
    auto log = ChangeLog::read(folder);
    if (!log || log->used_at > now - JobStore::kKept) continue;
    const fs::path root = worktree_in(folder, log->project);
    const auto lock = store.lock_tree(root.string());
    if (!lock) continue;
    const auto work = [&](git::Context& context) {
      if (holds_unapplied_work(context, folder, *log) ||
          !git::remove_worktree(log->common_dir, root)) {
        // Writing the log puts off the next comparison.
        return log->write(folder);
      }
      remove_folder(folder);
      return Result<>();
    };
    bool finished = false;
    const git::Task task(loop, kLongestGitWork, work,
                         [&](const Result<>& /*result*/) { finished = true; });
    loop.run_until([&] { return finished; });
  }
}

}  // namespace shim::jobs
