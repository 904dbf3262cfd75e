#include "jobs/client/change_client.h"

#include <utility>

#include "base/text.h"
#include "git/repository.h"
#include "git/writer.h"
#include "jobs/changes/git_steps.h"
#include "jobs/store/change_log.h"
#include "os/files.h"

namespace shim::jobs {

void ChangeClient::act(std::string id, ChangeAction action, Done done) {
  requests_.push_back({std::move(id), action, std::move(done)});
  if (requests_.size() == 1) start_next();
}

void ChangeClient::save_if_needed(const Job& job, const std::function<void()>& done) {
  if (!job.ended() || !os::path_exists(store_.files(job.id).snapshot())) return done();
  act(job.id, ChangeAction::kSave, [done](const Result<Diff>& /*saved*/) { done(); });
}

void ChangeClient::start_next() {
  auto task = start(requests_.front());
  if (!task) return finish(task.error());
  task_ = std::move(*task);
}

void ChangeClient::finish(Result<Diff> result) {
  held_.clear();
  const Done done = std::move(requests_.front().done);
  requests_.pop_front();
  const bool more = !requests_.empty();
  done(std::move(result));
  if (more) start_next();
}

Result<git::Task> ChangeClient::start(const Request& request) {
  const auto change = locate(request.id);
  if (!change) return change.error();
  const bool changes_project =
      request.action == ChangeAction::kApply || request.action == ChangeAction::kUndo;
  std::vector<std::string> roots;
  if (change->worktree) roots.push_back(*change->worktree);
  if (!change->worktree || changes_project) roots.push_back(change->project);
  std::vector<JobFiles> unsaved;
  for (const auto& root : roots) {
    if (const auto locked = lock(root); !locked) return locked.error();
    for (auto& files : jobs_with_unsaved_change(store_, root)) unsaved.push_back(std::move(files));
  }
  if (changes_project)
    held_.push_back(std::make_shared<git::Writer>(store_.folder().parent_path(), change->project));

  const auto work = [unsaved, action = request.action,
                     at = *change](git::Context& context) -> Result<Diff> {
    for (const auto& files : unsaved) save_job_change(context, files, true);
    if (action == ChangeAction::kApply) return apply_change(context, at);
    if (action == ChangeAction::kUndo) return undo_change(context, at);
    return action == ChangeAction::kDiscard ? discard_worktree(at) : Diff();
  };
  return git::Task(loop_, kLongestGitWork, work, std::bind_front(&ChangeClient::finish, this));
}

Result<ChangeLocation> ChangeClient::locate(const std::string& id) {
  const auto job = store_.read(id);
  if (!job) return job.error();
  if (!job->ended())
    return Error{
        cat("The job is still ", name_of(job->state), ". Wait for its end, or cancel it.")};
  const JobFiles files = store_.files(id);
  if (const auto folder = folder_of_worktree(store_, job->worktree.value_or(""))) {
    if (!os::path_exists(*folder))
      return Error{"The job's worktree has expired, or was never made."};
    const auto log = ChangeLog::read(*folder);
    if (!log) return log.error();
    return ChangeLocation{files, log->project, *folder, job->worktree};
  }
  const auto spec = files.spec();
  if (!spec) return Error{"The job is from a release that saved no changes."};
  if (spec->tree.empty())
    return Error{"The job could not write in the project, so it changed no file."};
  if (!git::repository_at(spec->tree)) {
    return Error{cat(spec->tree, " is not a git repository, so the job's change was not saved.")};
  }
  return ChangeLocation{files, spec->tree, files.folder()};
}

Result<> ChangeClient::lock(const std::string& root) {
  if (held_.emplace_back(store_.lock_tree(root))) return {};
  for (const auto& id : store_.unfinished()) {
    if (store_.marked_tree(id) != root || !store_.has_worker(id)) continue;
    return Error{cat("No file was changed, because ", id, " is writing in ", root,
                     ". Wait for its end, or cancel it.")};
  }
  return Error{
      cat("No file was changed, because other work is under way in ", root, ". Try again.")};
}

}  // namespace shim::jobs
