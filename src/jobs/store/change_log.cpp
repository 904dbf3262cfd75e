#include "jobs/store/change_log.h"

#include "os/files.h"

namespace shim::jobs {

namespace fs = std::filesystem;

static bool decode(const json::value& value, ChangeLog& out, const Path& path) {
  const ObjectReader in(value, path);
  return in && in.required("project", out.project) && in.required("common_dir", out.common_dir) &&
         in.required("applied", out.applied) && in.required("base", out.base) &&
         in.optional("undone", out.undone) && read_time(in, "used_at", out.used_at);
}

static void encode(const ChangeLog& log, json::value& out) {
  ObjectWriter(out)
      .put("project", log.project)
      .put("common_dir", log.common_dir)
      .put("applied", log.applied)
      .put("base", log.base)
      .put("undone", log.undone)
      .put("used_at", count_of(log.used_at));
}

std::string ChangeLog::undo_name(WallTime time) { return "undone-" + ordered_name(time); }

Result<ChangeLog> ChangeLog::read(const fs::path& folder) {
  return os::RecordStore(folder, JobFiles::kFormat).read<ChangeLog>("changes");
}

Result<> ChangeLog::write(const fs::path& folder) {
  used_at = wall_time();
  return os::RecordStore(folder, JobFiles::kFormat).write("changes", *this);
}

fs::path worktrees_folder(const JobStore& store) {
  return os::real_path(store.folder() / "worktrees");
}

fs::path worktree_in(const fs::path& folder, const fs::path& project) {
  return folder / "tree" / project.filename();
}

std::optional<fs::path> folder_of_worktree(const JobStore& store, const fs::path& root) {
  fs::path folder = root.parent_path().parent_path();
  if (folder.parent_path() != worktrees_folder(store)) return std::nullopt;
  return folder;
}

bool is_undone(const JobStore& store, const Job& job) {
  const auto folder = job.worktree ? folder_of_worktree(store, *job.worktree) : std::nullopt;
  const auto log = ChangeLog::read(folder.value_or(store.files(job.id).folder()));
  // A worktree's jobs share a log, and an undo does not concern those that came after it.
  return log && log->undone && (!folder || *log->undone > ChangeLog::undo_name(job.updated_at));
}

fs::path original_of(const JobStore& store, const fs::path& folder) {
  const fs::path real = os::real_path(folder);
  for (fs::path root = real; root.has_relative_path(); root = root.parent_path()) {
    const auto log_folder = folder_of_worktree(store, root);
    if (!log_folder) continue;
    if (const auto log = ChangeLog::read(*log_folder))
      return os::normal_path(log->project, real.lexically_relative(root));
  }
  return folder;
}

}  // namespace shim::jobs
