#include "jobs/store/job_store.h"

#include <algorithm>
#include <array>
#include <boost/crc.hpp>

#include "base/scrub.h"
#include "base/text.h"
#include "codex/config/installation.h"
#include "git/repository.h"
#include "jobs/store/change_log.h"
#include "jobs/store/transcript.h"
#include "os/files.h"
#include "os/wake_pipe.h"

namespace shim::jobs {
namespace {

namespace fs = std::filesystem;

/// Oldest first. Anything else in the folder, such as a file being written, is left out.
std::vector<std::string> ids_in(const fs::path& folder) {
  std::vector<std::string> ids;
  for (const auto& name : os::list_names(folder)) {
    if (auto id = parse_job_id(name)) ids.push_back(std::move(*id));
  }
  std::sort(ids.begin(), ids.end());
  return ids;
}

void remove_entry(const fs::path& path) {
  std::error_code ignored;
  fs::remove(path, ignored);
}

void note_unread_guidance(const JobFiles& files, Job& job) {
  for (const auto& name : files.unread()) {
    const auto guidance = files.inbox().read<Guidance>(name);
    job.warnings.push_back(cat(
        "The job ended before Codex read this guidance: ",
        guidance ? quote_line(guidance->text, kTranscriptLineBytes) : guidance.error().message));
  }
}

std::string why_unsaved(const fs::path& folder) {
  return cat("The job has ended, but its result cannot be written to ", folder.string(),
             ". The disk is probably full. Free some space, and the result will appear there.");
}

}  // namespace

std::string tree_of(const fs::path& folder) {
  const auto repository = git::find_repository(folder);
  return (repository ? repository->root : os::real_path(folder)).string();
}

fs::path JobStore::folder_in(const fs::path& home) { return codex::state_folder(home) / "jobs"; }

Result<> JobStore::open() {
  // If someone has deleted the folder, new workers lock a new file, so we must open that one.
  const auto file = folder_ / "locks";
  if (locks_ && os::file_stamp(file) == locks_stamp_) return {};
  auto opened = os::LockTable::open(file);
  if (!opened) return opened.error();
  locks_ = std::move(*opened);
  locks_stamp_ = os::file_stamp(file);
  return {};
}

os::LockTable::Lock JobStore::lock_for_work(std::string_view id) const {
  return locks_->try_lock(cat("work ", id));
}

bool JobStore::has_worker(std::string_view id) const {
  return locks_->held_elsewhere(cat("work ", id));
}

os::LockTable::Lock JobStore::lock_for_start(std::string_view id) const {
  return locks_->try_lock(cat("start ", id));
}

bool JobStore::is_alive(std::string_view id) const {
  // The server lets go only after the worker has locked, so asking in this order misses neither.
  return locks_->held_elsewhere(cat("start ", id)) || has_worker(id);
}

os::LockTable::Lock JobStore::request_cancel(std::string_view id) const {
  // The file outlasts this process, and the lock needs no free space. Either one is enough.
  files(id).ask_to_cancel();
  auto request = locks_->try_lock(cat("cancel ", id));
  os::wake_listener(files(id).wake_pipe());
  return request;
}

bool JobStore::cancel_requested(std::string_view id) const {
  return files(id).asked_to_cancel() || locks_->held_elsewhere(cat("cancel ", id));
}

os::LockTable::Lock JobStore::announce_unsaved_end(std::string_view id, State state) const {
  // A reader asks for the general lock first, so that one is taken last.
  auto exact = locks_->try_lock(cat("unsaved ", id, " ", name_of(state)));
  return std::make_shared<std::array<os::LockTable::Lock, 2>>(
      std::array{std::move(exact), locks_->try_lock(cat("unsaved ", id))});
}

std::optional<State> JobStore::unsaved_end(std::string_view id) const {
  if (!locks_->held_elsewhere(cat("unsaved ", id))) return std::nullopt;
  for (const State state :
       {State::kDone, State::kIncomplete, State::kError, State::kTimeout, State::kCancelled}) {
    if (locks_->held_elsewhere(cat("unsaved ", id, " ", name_of(state)))) return state;
  }
  return std::nullopt;
}

bool JobStore::has_ended(std::string_view id) const { return !has_worker(id) || unsaved_end(id); }

os::LockTable::Lock JobStore::lock_tree(std::string_view root) const {
  return locks_->try_lock(cat("tree ", root));
}

Result<> JobStore::mark_unfinished(std::string_view id, std::string_view tree) const {
  if (marked_tree(id) == tree) return {};
  return os::write_private_file(folder_ / "unfinished" / id, tree);
}

std::optional<std::string> JobStore::marked_tree(std::string_view id) const {
  auto tree = os::read_file(folder_ / "unfinished" / id);
  return tree ? std::optional(std::move(*tree)) : std::nullopt;
}

void JobStore::unmark_unfinished(std::string_view id) const {
  remove_entry(folder_ / "unfinished" / id);
}

std::vector<std::string> JobStore::unfinished() const { return ids_in(folder_ / "unfinished"); }

fs::path JobStore::project_folder(const fs::path& project) const {
  std::error_code failed;
  const fs::path real = fs::canonical(project, failed);
  const std::string name = (failed ? project : real).string();
  boost::crc_optimal<64, 0x42F0E1EBA9EA3693> key;
  key.process_bytes(name.data(), name.size());
  return folder_ / "projects" / cat(key.checksum());
}

Result<> JobStore::add_to_project(std::string_view id, const fs::path& project) const {
  return os::write_private_file(project_folder(project) / id, "");
}

Result<Job> JobStore::read(std::string_view id) {
  const JobFiles job_files = files(id);
  if (!job_files.has_status()) {
    return Error{cat("There is no job `", id, "` in ", folder_.string(), ". Finished jobs expire ",
                     "after ", kKept.count(), " days.")};
  }
  if (const auto opened = open(); !opened) return opened.error();
  // The lock is checked before the record is read, because the record is final once it is free.
  const bool working = has_worker(id);
  const auto unsaved = working ? unsaved_end(id) : std::nullopt;
  auto job = job_files.status();
  if (!job && job_files.status_is_damaged()) {
    // A power cut can leave the first status empty. With its spec, the job can still be resumed.
    if (const auto spec = job_files.spec()) job = first_status(std::string(id), *spec);
  }
  if (!job) return Error{cat("The job `", id, "` is unreadable: ", job.error().message, ".")};
  if (unsaved && !job->ended()) {
    job->state = *unsaved;
    job->unsaved = true;
    job->waiting_for.reset();
    job->warnings.push_back(why_unsaved(folder_));
  }
  if (!working && !job->ended()) {
    job->state = State::kError;
    job->error_code = "worker_died";
    job->waiting_for.reset();
    job->error = "The job's worker process died: it was killed, or the machine went down.";
  }
  if (!job->ended()) return job;
  note_unread_guidance(job_files, *job);
  job->undone = is_undone(*this, *job);
  return job;
}

Result<JobOutput> JobStore::output_of(Job& job) const {
  if (job.unsaved) return Error{why_unsaved(folder_)};
  auto output = files(job.id).output();
  if (!output) {
    job.warnings.push_back(cat("The final message is lost: ", output.error().message, "."));
    output = JobOutput();
  }
  const auto spec = files(job.id).spec();
  output->report_wanted = spec ? spec->objective.has_value() : job.goal.has_value();
  if (auto diff = files(job.id).diff()) {
    job.warnings.insert(job.warnings.end(), diff->warnings.begin(), diff->warnings.end());
    output->changed_files = diff->files;
    output->diff = std::move(*diff);
  } else if (job.ended() && os::path_exists(files(job.id).snapshot())) {
    job.warnings.emplace_back(
        "The job's change has not been saved yet, so `changed_files` has only what Codex patched.");
  }
  return output;
}

std::vector<std::string> JobStore::ids_of(const fs::path& project) const {
  return ids_in(project.empty() ? folder_ / "all" : project_folder(project));
}

JobList JobStore::list(const std::vector<std::string>& ids, std::size_t newest) {
  const auto open_ones = unfinished();
  JobList found{.total = ids.size()};
  for (auto id = ids.rbegin(); id != ids.rend(); ++id) {
    const bool recent = static_cast<std::size_t>(id - ids.rbegin()) < newest;
    if (!recent && !std::binary_search(open_ones.begin(), open_ones.end(), *id)) continue;
    const auto known = std::ranges::find(listed_, *id, &Job::id);
    const bool final = known != listed_.end() && known->ended() && !known->unsaved;
    if (auto job = final ? Result<Job>(*known) : read(*id)) {
      job->transcript = {};
      found.jobs.push_back(std::move(*job));
    } else {
      --found.total;
    }
  }
  listed_ = found.jobs;
  return found;
}

void JobStore::expire(WallTime now) const {
  const std::string oldest_kept = new_job_id(now - kKept);
  for (const auto& id : ids_in(folder_ / "all")) {
    if (id >= oldest_kept) break;
    const auto job = files(id).status();
    // The patch that a recent undo saved may hold the only copy of someone's edit.
    std::error_code never;
    const auto acted = fs::last_write_time(files(id).folder() / "changes.json", never);
    if (!never && acted > fs::file_time_type::clock::now() - kKept) continue;
    // A worktree is reached through its jobs, and may hold work that is nowhere else.
    if (job && job->worktree && os::path_exists(*job->worktree)) continue;
    if (!is_alive(id) && (!job || job->updated_at < now - kKept)) files(id).remove();
  }
  for (const auto& project : os::list_folder(folder_ / "projects")) {
    for (const auto& id : ids_in(project)) {
      if (id >= oldest_kept) break;
      if (!files(id).has_status()) remove_entry(project / id);
    }
  }
}

}  // namespace shim::jobs
