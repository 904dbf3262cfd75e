#include "opencode/tasks/changes.h"

#include "base/log.h"
#include "base/text.h"
#include "base/utf8.h"

namespace shim::opencode {
namespace {

constexpr std::size_t kMostFiles = 1000;

TaskChanges changes_for_record(const git::Changes& changes, const std::filesystem::path& project) {
  TaskChanges summary{.warnings = changes.warnings()};
  if (changes.failed) return summary;
  auto& files = summary.files.emplace();
  for (const git::ChangedFile& file : changes.files) {
    if (files.size() == kMostFiles) {
      summary.warnings.push_back(
          cat("Of ", changes.files.size(), " changed files, only ", kMostFiles, " are listed."));
      break;
    }
    files.push_back(
        utf8::repair((changes.root / file.path).lexically_relative(project).generic_string()));
  }
  return summary;
}

}  // namespace

void track_changes(Project& project, const std::string& task_id, const Done<>& done) {
  const auto repository = git::find_repository(project.root);
  if (!repository) return done({});
  project.trackers.try_emplace(task_id, project.loop, *repository, project.state_folder,
                               [done] { done({}); });
}

void stop_tracking(Project& project, const std::string& task_id) {
  if (!project.trackers.contains(task_id)) return;
  // A comparison that is under way holds this lock, and must be left to finish.
  const Done<> ignore = [](const OrFailure<>& /*nobody waits*/) {};
  project.locks.holding(Locks::Name::kRecords, ignore, [task_id, &project](const Done<>& unlock) {
    project.trackers.erase(task_id);
    unlock({});
  });
}

void record_changes(Project& project, const TaskRecord& task, const Done<TaskRecord>& done) {
  if (!project.trackers.contains(task.id)) return done(task);
  project.locks.holding(
      Locks::Name::kRecords, done, [task, &project](const Done<TaskRecord>& unlock) {
        // Another call may have compared the tree while this one waited for the lock.
        const auto tracker = project.trackers.find(task.id);
        if (tracker == project.trackers.end()) return unlock(project.records.task(task.id));
        tracker->second.finish([task, &project, unlock](const git::Changes& changes) {
          TaskRecord changed = task;
          changed.changes = changes_for_record(changes, project.root);
          if (const auto saved = project.records.save(changed); !saved) {
            log("the changed files of ", task.id, " are not recorded: ", saved.error().message);
          }
          const Done<TaskRecord> finish = unlock;
          project.trackers.erase(changed.id);
          finish(std::move(changed));
        });
      });
}

}  // namespace shim::opencode
