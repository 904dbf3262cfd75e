#include "git/worktree.h"

#include <algorithm>
#include <span>

#include "base/text.h"
#include "git/parallel.h"
#include "git/process.h"
#include "git/records.h"
#include "os/files.h"
#include "os/platform.h"
#include "os/system.h"

namespace shim::git {
namespace {

namespace fs = std::filesystem;
using Kind = os::FileInfo::Kind;

/// Git refuses a worktree to a repository with no commit, so this writes the entry itself.
Result<> register_unborn(const Repository& project, const fs::path& folder) {
  const auto name = cat("codex-", os::random_token());
  const auto entry = project.common_dir() / "worktrees" / name;
  const std::pair<fs::path, std::string> files[] = {
      {entry / "gitdir", (folder / ".git").generic_string()},
      {entry / "commondir", "../.."},
      {entry / "HEAD", "ref: refs/heads/" + name},
      {folder / ".git", "gitdir: " + entry.generic_string()}};
  for (const auto& [path, line] : files) {
    if (auto written = os::write_private_file(path, line + "\n"); !written) return written;
  }
  return {};
}

/// Makes the worktree with no files. A checkout would run the repository's filters.
Result<Repository> register_worktree(Context& context, const Repository& project,
                                     const fs::path& folder) {
  Process head(context, {project, {"rev-parse", "--verify", "--quiet", "HEAD"}});
  if (const auto known = head.finish(1); !known) return known.error();
  if (head.exit_code() != 0) {
    if (const auto added = register_unborn(project, folder); !added) return added.error();
  } else if (const auto added = run(context, {project,
                                              {"worktree", "add", "--quiet", "--detach",
                                               "--no-checkout", folder.string(), "HEAD"}});
             !added) {
    return added.error();
  }
  const auto worktree = repository_at(folder);
  if (!worktree) return Error{cat("git made no worktree in ", folder.string())};
  for (const auto& name : os::list_names(project.git_dir)) {
    if (name != "index" && !name.starts_with("sharedindex.")) continue;
    std::error_code failure;
    fs::copy_file(project.git_dir / name, worktree->git_dir / name, failure);
    if (failure) return Error{cat("cannot copy the project's index: ", failure.message())};
  }
  return *worktree;
}

/// Copies some of a snapshot's files, and gives each the times of its copy.
class Copier {
public:
  Copier(const fs::path& from, const fs::path& to)
      : from_(from), to_(to), source_(from), copies_(to) {}

  struct Exceptions {
    std::vector<std::string> left_out;
    /// The files that changed in the project after the snapshot was taken.
    std::vector<Snapshot::File*> outdated;
  };

  Result<Exceptions> copy(Context& context, std::span<Snapshot::File> files) {
    for (auto& file : files) {
      if (context.stopped()) return context.stop_reason();
      if (const auto copied = copy(file); !copied) return copied.error();
    }
    return std::move(exceptions_);
  }

private:
  Result<> copy(Snapshot::File& file) {
    Version now = file.version;
    if (now.info.kind == Kind::kFolder) return make_folder(file.path);
    if (now.info.kind == Kind::kUnreadable) exceptions_.left_out.push_back(file.path);
    file.version.info = {};
    if (!now.exists()) return {};
    const auto slash = file.path.rfind('/');
    if (slash != std::string::npos) {
      if (auto made = make_folder(std::string_view(file.path).substr(0, slash)); !made) return made;
    }
    if (now.info.size > kJobLimits.file_bytes) {
      std::error_code failure;
      fs::copy_file(from_ / file.path, to_ / file.path, failure);
      if (failure)
        return Error{cat("cannot copy ", name_some({file.path}), ": ", failure.message())};
    } else {
      auto content = source_.read(file.path, now.info);
      if (const auto latest = source_.inspect(file.path); latest != now.info) {
        now = {latest};
        if (!now.exists()) return {};
        exceptions_.outdated.push_back(&file);
        content = source_.read(file.path, latest);
      }
      if (!content) {
        exceptions_.left_out.push_back(file.path);
        return {};
      }
      if (auto made = os::create_file(to_ / file.path, now.info, *content); !made) return made;
    }
    file.version.info = copies_.inspect(file.path);
    return {};
  }

  Result<> make_folder(std::string_view path) {
    if (path == last_folder_) return {};
    last_folder_ = path;
    std::error_code failure;
    fs::create_directories(to_ / path, failure);
    // On a disk that ignores case, a link that was just copied can have a folder's name.
    if (!failure && copies_.inspect(path).kind == Kind::kFolder) return {};
    return Error{cat("cannot make the folder ", (to_ / path).string())};
  }

  fs::path from_;
  fs::path to_;
  os::FileTree source_;
  os::FileTree copies_;
  std::string last_folder_;
  Exceptions exceptions_;
};

/// Copies the files of `snapshot` to `worktree`, and makes it a snapshot of that.
Result<> copy_files(Context& context, Snapshot& snapshot, Worktree& worktree) {
  const auto& folder = worktree.repository.root;
  auto parts = in_parallel(snapshot.files.size(), [&](std::size_t first, std::size_t last) {
    return Copier(snapshot.repositories[0].root, folder)
        .copy(context, std::span(snapshot.files).subspan(first, last - first));
  });
  worktree.left_out = std::exchange(snapshot.unlisted, {});
  for (auto& part : parts) {
    const auto copied = part.get();
    if (!copied) return copied.error();
    for (const auto& path : copied->left_out) worktree.left_out.push_back(path);
    for (auto* file : copied->outdated) {
      const auto content = os::FileTree(folder).read(file->path, file->version.info);
      const auto offset = content ? snapshot.store->add(*content) : content.error();
      *file = {file->path, {file->version.info, offset ? *offset : -1}};
    }
  }
  snapshot.repositories[0] = worktree.repository;
  snapshot.ignored.clear();
  snapshot.time = nanoseconds_now();
  return {};
}

Result<Worktree> build(Context& context, const Repository& project,
                       const std::vector<std::string>& hidden, const fs::path& folder,
                       const fs::path& snapshot_folder) {
  const auto store = create_store(snapshot_folder);
  if (!store) return store.error();
  auto snapshot = take_snapshot(context, project, *store, kJobLimits, hidden);
  if (!snapshot) return snapshot.error();
  if (const auto made = os::make_private_folder(folder); !made) return made.error();
  const auto repository = register_worktree(context, project, folder);
  if (!repository) return repository.error();
  Worktree worktree{*repository};
  auto done = copy_files(context, *snapshot, worktree);
  if (done) done = write_snapshot(snapshot_folder, *snapshot);
  if (!done) return done.error();
  return worktree;
}

/// Some tools, such as Go's, leave folders that their owner may not write in.
void make_removable(const fs::path& path) {
  std::error_code ignored;
  const auto status = fs::symlink_status(path, ignored);
  if (fs::is_symlink(status)) return;
  if (fs::is_directory(status) || os::kIsWindows) {
    fs::permissions(path, fs::perms::owner_all, fs::perm_options::add, ignored);
  }
  for (const auto& entry : os::list_folder(path)) make_removable(entry);
}

Result<> remove_folder(const fs::path& folder) {
  std::error_code failure;
  fs::remove_all(folder, failure);
  if (failure) {
    make_removable(folder);
    fs::remove_all(folder, failure);
  }
  if (failure) return Error{cat("cannot remove ", folder.string(), ": ", failure.message())};
  return {};
}

}  // namespace

Task add_worktree(os::EventLoop& loop, const Repository& project,
                  const std::vector<std::string>& hidden, const fs::path& folder,
                  const fs::path& snapshot, Done<Worktree> done) {
  const auto work = [=](Context& context) -> Result<Worktree> {
    if (os::path_exists(folder)) return Error{cat(folder.string(), " exists already")};
    auto worktree = build(context, project, hidden, os::real_path(folder), snapshot);
    if (!worktree) remove_worktree(project.common_dir(), folder);
    return worktree;
  };
  return {loop, kJobLimits.time, work, std::move(done)};
}

Result<> remove_worktree(const fs::path& common_dir, const fs::path& folder) {
  if (auto removed = remove_folder(folder); !removed) return removed;
  // The entry is found from the project's side, since the model could rewrite the `.git` file.
  // `git worktree prune` would also drop the user's entries for disks that are not mounted.
  const auto link = os::real_path(folder / ".git");
  for (const auto& entry : os::list_folder(common_dir / "worktrees")) {
    const auto target = os::read_file(entry / "gitdir");
    if (!target || os::real_path(entry / trim(*target)) != link) continue;
    if (auto removed = remove_folder(entry); !removed) return removed;
    std::error_code still_in_use;
    fs::remove(common_dir / "worktrees", still_in_use);
  }
  return {};
}

}  // namespace shim::git
