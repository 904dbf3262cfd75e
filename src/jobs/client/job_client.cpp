#include "jobs/client/job_client.h"

#include <algorithm>
#include <set>

#include "base/text.h"
#include "os/files.h"

namespace shim::jobs {
namespace {

constexpr Duration kWorkerTimeout = 30s;
constexpr Duration kDeliveryTimeout = 5s;
constexpr Duration kActivityInterval = 1s;
/// How often a job is checked where its end cannot wake us.
constexpr Duration kPollInterval = 20ms;

Error too_late_for_guidance(const Job& job) {
  return {cat("The guidance was not delivered: the job has ended as `", name_of(job.state),
              "`. A rework continues its thread.")};
}

bool is_taken(const JobFiles& files, const std::string& name) {
  const auto guidance = files.inbox().read<Guidance>(name);
  return guidance ? guidance->accepted : !files.inbox().contains(name);
}

}  // namespace

JobClient::Cancel JobClient::wait(const std::vector<std::string>& ids, JobWait::Pace pace,
                                  std::function<bool()> holds, std::function<void()> then) {
  const std::size_t key = ++waits_begun_;
  waits_.try_emplace(key, loop_, store_, ids, pace, std::move(holds),
                     [this, key, then = std::move(then)](bool /*held*/) {
                       waits_.erase(key);
                       then();
                     });
  return [this, key] { waits_.erase(key); };
}

JobClient::Cancel JobClient::start(const JobSpec& spec, const std::vector<std::string>& guidance,
                                   const std::filesystem::path& project, OnJob done) {
  const std::string id = new_job_id(wall_time());
  auto ready = check_capacity();
  const auto start_lock = ready ? store_.lock_for_start(id) : nullptr;
  if (ready) ready = launch(id, spec, guidance, project);
  if (!ready) {
    store_.unmark_unfinished(id);
    store_.files(id).remove();
    done(Error{cat("The job was not started: ", ready.error().message, ".")});
    return [] {};
  }
  ++starting_;
  const JobFiles files = store_.files(id);
  wait(
      {}, {.polled_interval = 1ms, .limit = kWorkerTimeout}, [files] { return files.has_status(); },
      [this, id, start_lock, done = std::move(done)] {
        --starting_;
        done(after_launch(id));
      });
  return [this, id] { store_.request_cancel(id); };
}

Result<> JobClient::check_capacity() {
  if (auto opened = store_.open(); !opened) return opened;
  const auto ids = store_.unfinished();
  if (ids.size() < kMostUnfinished) return {};
  // A process cannot see its own locks, so the jobs that we are starting are counted apart.
  const auto others = std::ranges::count_if(ids, [&](auto& id) { return store_.is_alive(id); });
  if (static_cast<std::size_t>(others) + starting_ < kMostUnfinished) return {};
  return Error{cat(kMostUnfinished, " jobs are queued or running. Wait for some, or cancel them")};
}

Result<> JobClient::launch(const std::string& id, const JobSpec& spec,
                           const std::vector<std::string>& guidance,
                           const std::filesystem::path& project) {
  const JobFiles files = store_.files(id);
  auto step = store_.mark_unfinished(id, spec.tree);
  if (step) step = files.write(spec);
  for (const auto& text : guidance) {
    if (const auto added = files.add_guidance(text); !added) return added.error();
  }
  for (const auto& folder : std::set{project.string(), spec.cwd.value_or(""), spec.tree,
                                     tree_of(spec.cwd.value_or(project.string()))}) {
    if (step && !folder.empty()) step = store_.add_to_project(id, folder);
  }
  if (!step) return step;

  os::Command command = worker_;
  command.args.insert(command.args.end(), {store_.folder().string(), id});
  const auto started = os::start_detached(command, files.log());
  return started ? Result<>() : started.error();
}

Result<Job> JobClient::after_launch(const std::string& id) {
  const JobFiles files = store_.files(id);
  if (files.has_status()) return store_.read(id);
  // The caller is told that the job was not started, so a late worker must not run it.
  files.remove_spec();
  files.ask_to_cancel();
  const auto log = os::read_file(files.log());
  return Error{cat("The job was not started: its worker did not come up. ", log ? *log : "")};
}

JobClient::Cancel JobClient::await_end(const std::string& id, Duration limit, OnJob done,
                                       OnActivity on_activity) {
  auto job = store_.read(id);
  if (!job || job->ended() || limit == 0ms) {
    done(std::move(job));
    return [] {};
  }
  return await_any(
      {id}, limit,
      [this, id, done = std::move(done)](const auto& /*ended*/) { done(store_.read(id)); },
      std::move(on_activity));
}

JobClient::Cancel JobClient::await_any(std::vector<std::string> ids, Duration limit,
                                       std::function<void(std::vector<std::string>)> done,
                                       OnActivity on_activity) {
  const auto ended = [this, ids] {
    auto found = ids;
    std::erase_if(found, [this](const auto& id) { return !store_.has_ended(id); });
    return found;
  };
  const auto holds = [this, ids, ended, on_activity = std::move(on_activity),
                      next = Instant()]() mutable {
    if (!ended().empty()) return true;
    if (on_activity && loop_.now() >= next) {
      next = loop_.now() + kActivityInterval;
      on_activity(activity_of(ids));
    }
    return false;
  };
  return wait(ids, {kActivityInterval, kPollInterval, limit}, holds,
              [ended, done = std::move(done)] { done(ended()); });
}

/// Of several jobs, the one that did something last is described.
std::string JobClient::activity_of(const std::vector<std::string>& ids) const {
  std::optional<Job> latest;
  for (const auto& id : ids) {
    auto job = store_.files(id).status();
    if (job && (!latest || job->updated_at > latest->updated_at)) latest = std::move(*job);
  }
  if (!latest) return "Waiting";
  const std::string line = latest->transcript.empty() || latest->state == State::kStarting
                               ? "Starting Codex"
                               : latest->transcript.back();
  return ids.size() == 1 ? line : cat(latest->id, ": ", line);
}

std::vector<std::string> JobClient::unfinished_in(const std::filesystem::path& project) {
  auto ids = store_.unfinished();
  if (ids.empty() || !store_.open()) return {};
  const auto listed = store_.ids_of(project);
  std::erase_if(ids, [&](const auto& id) {
    return !std::ranges::binary_search(listed, id) || store_.has_ended(id);
  });
  return ids;
}

void JobClient::steer(const std::string& id, std::string text,
                      std::function<void(Result<Delivery>)> done) {
  const auto job = store_.read(id);
  if (!job) return done(job.error());
  if (job->ended()) return done(too_late_for_guidance(*job));
  const JobFiles files = store_.files(id);
  if (files.unread().size() >= kMostUnreadGuidance) {
    return done(Error{cat("The guidance was not delivered: Codex has yet to read ",
                          kMostUnreadGuidance, " earlier messages.")});
  }
  const auto added = files.add_guidance(std::move(text));
  if (!added) return done(added.error());
  const std::string& name = *added;
  wait(
      {}, {.polled_interval = 2ms, .limit = job->state == State::kRunning ? kDeliveryTimeout : 0ms},
      [this, id, files, name] { return is_taken(files, name) || store_.has_ended(id); },
      [this, id, name, done = std::move(done)] { done(delivery_of(id, name)); });
}

Result<Delivery> JobClient::delivery_of(const std::string& id, const std::string& guidance) {
  const JobFiles files = store_.files(id);
  const auto job = store_.read(id);
  if (!job) return job.error();
  if (job->ended() && files.inbox().contains(guidance)) {
    files.inbox().remove(guidance);
    return too_late_for_guidance(*job);
  }
  return is_taken(files, guidance) ? Delivery::kDelivered : Delivery::kPending;
}

void JobClient::cancel(const std::string& id, OnJob done) {
  auto job = store_.read(id);
  if (!job || job->ended()) return done(std::move(job));
  const auto request = store_.request_cancel(id);
  await_end(id, kWorkerTimeout, [request, done = std::move(done)](Result<Job> after) {
    if (!after || after->ended()) return done(std::move(after));
    done(Error{"The job has been told to stop, but its worker has not done so yet."});
  });
}

}  // namespace shim::jobs
