#include "jobs/worker/worker.h"

#include <filesystem>
#include <utility>

#include "base/text.h"
#include "jobs/worker/request.h"
#include "os/platform.h"

namespace shim::jobs {

using codex::Stop;

/// The launch flags may hold secrets, and only the worker needs them.
static Result<> store_without_flags(const JobFiles& files, JobSpec spec) {
  spec.launch_flags.clear();
  return files.write(spec);
}

Result<std::unique_ptr<Worker>> Worker::take_over(os::EventLoop& loop, JobStore& store,
                                                  const std::string& id) {
  if (const auto opened = store.open(); !opened) return opened.error();
  const JobFiles files = store.files(id);
  auto work_lock = store.lock_for_work(id);
  if (!work_lock || files.has_status()) return Error{"the job has had a worker already"};
  auto spec = files.spec();
  if (!spec) return spec.error();
  auto step = store_without_flags(files, *spec);
  // If the server died before we took the lock, another worker may have taken the mark for stale.
  if (step) step = store.mark_unfinished(id, spec->tree);
  if (!step) {
    files.remove_spec();
    return step.error();
  }
  return std::unique_ptr<Worker>(
      new Worker(loop, store, id, std::move(work_lock), std::move(*spec)));
}

Worker::Worker(os::EventLoop& loop, JobStore& store, std::string id, os::LockTable::Lock work_lock,
               JobSpec spec)
    : loop_(loop),
      store_(store),
      id_(std::move(id)),
      files_(store.files(id_)),
      work_lock_(std::move(work_lock)),
      spec_(std::move(spec)),
      status_(loop, files_, first_status(id_, spec_)),
      workspace_(loop, store, id_, spec_),
      wake_pipe_(os::listen_for_wakes(loop, files_.wake_pipe(), [this] { requests_.wake(); })) {}

std::optional<std::string> Worker::worktree() const {
  return workspace_.is_worktree() ? std::optional(workspace_.root()) : std::nullopt;
}

void Worker::run(codex::TurnRunner& runner, std::function<Result<os::Command>()> codex,
                 std::size_t most_at_once) {
  codex_ = std::move(codex);
  most_at_once_ = most_at_once;
  status_.job().worktree = worktree();
  for (const auto& check : spec_.checks) status_.edit_output().checks.push_back({check});
  runner_ = &runner;
  if (handle_requests()) return;
  listen_for_requests();
  const bool asks_to_write = spec_.sandbox && spec_.sandbox != protocol::SandboxMode::kReadOnly;
  if (spec_.thread_id && asks_to_write && spec_.tree.empty()) {
    find_tree(*spec_.thread_id);
  } else {
    enter_queue();
  }
  // The first record is the server's sign that the job no longer depends on it.
  if (!files_.has_status() && !status_.write()) {
    return stop({Stop::kAborted, "The job's record cannot be written."});
  }
  store_.expire(wall_time());
}

/// Only Codex knows the directory of a thread that has no record.
void Worker::find_tree(const std::string& thread_id) {
  runner_->connection().ask(protocol::ThreadReadParams{thread_id}, [this](const auto& read) {
    if (over()) return;
    // If the thread cannot be read, opening it gives the better reason.
    if (read) {
      spec_.tree = tree_of(read->thread.cwd);
      workspace_.set_root(spec_.tree);
      status_.job().worktree = worktree();
      store_without_flags(files_, spec_);
      store_.mark_unfinished(id_, spec_.tree);
      store_.add_to_project(id_, spec_.tree);
    }
    enter_queue();
  });
}

void Worker::enter_queue() {
  queue_.emplace(loop_, store_, QueueEntry{id_, spec_.tree}, most_at_once_,
                 QueueWait::Handlers{std::bind_front(&Worker::on_wait, this),
                                     std::bind_front(&Worker::on_permit, this)});
}

void Worker::listen_for_requests() {
  // A hundred jobs may be queued, so those check far less often than one that runs.
  const Duration woken = permit_.slot ? 1s : 10s;
  const Duration polled = permit_.slot ? 50ms : 500ms;
  requests_ = Poll(
      loop_, {.interval = wake_pipe_ ? woken : polled}, [this] { return handle_requests(); },
      [](bool /*cancelled*/) {});
}

/// Acts on what other processes have asked of the job, and says whether that was to stop.
bool Worker::handle_requests() {
  // If this process is killed, the log's time says until when changes in the tree were the job's.
  std::error_code ignored;
  if (run_)
    std::filesystem::last_write_time(files_.log(), std::filesystem::file_time_type::clock::now(),
                                     ignored);
  const bool cancelled = store_.cancel_requested(id_);
  if (cancelled) stop({Stop::kCancelled, "The job was cancelled."});
  if (!cancelled && run_) run_->deliver_guidance();
  return cancelled;
}

void Worker::on_wait(const std::string& description) {
  if (std::exchange(status_.job().waiting_for, description) == description) return;
  status_.note(cat("waiting for: ", description));
}

void Worker::on_permit(Permit permit) {
  permit_ = std::move(permit);
  status_.job().waiting_for.reset();
  status_.job().state = State::kStarting;
  status_.write();
  listen_for_requests();
  timeout_ = loop_.after(spec_.timeout, [this] {
    stop({Stop::kTimeout, cat("The job timed out after ", spec_.timeout / 1s, " s.")});
  });
  if (spec_.worktree) {
    permit_.tree = store_.lock_tree(workspace_.root());
    store_.mark_unfinished(id_, workspace_.root());
    store_.add_to_project(id_, workspace_.root());
  }
  prepare_workspace();
}

void Worker::prepare_workspace() {
  const auto ready = std::bind_front(&Worker::on_workspace_ready, this);
  // The probe needs a POSIX shell.
  if (os::kIsWindows || !workspace_.copies_project())
    return workspace_.prepare(std::nullopt, ready);
  runner_->connection().ask(protocol::method::ConfigRequirementsRead{}, [this, ready](
                                                                            const auto& policy) {
    if (over()) return;
    if (!policy) return fail(policy.error());
    if (!policy->requirements) return workspace_.prepare(std::nullopt, ready);
    auto codex = codex_();
    if (!codex) return fail({codex::ErrorCode::kCodexMissing, codex.error().message});
    const bool full_access =
        sandbox_of(spec_, runner_->defaults()) == protocol::SandboxMode::kDangerFullAccess;
    workspace_.prepare(ReadProbe(std::move(*codex), {*policy->requirements}, full_access), ready);
  });
}

void Worker::on_workspace_ready(const Result<Workspace::Ready>& ready) {
  if (over()) return;
  if (!ready) return fail({codex::ErrorCode::kBadArguments, ready.error().message});
  for (const auto& warning : ready->warnings) status_.job().warnings.push_back(warning);
  // Codex is looked up now, because PATH may name a folder in which the model can put a `codex`.
  run_.emplace(JobRun::Context{loop_, *runner_, codex_(), files_, status_,
                               std::bind_front(&Worker::vet, this),
                               std::bind_front(&Worker::on_outcome, this)},
               spec_);
  run_->start(ready->cwd);
}

/// No job may write in a tree without its lock and its snapshot.
codex::OrFailure<> Worker::vet(const codex::OpenThread& thread) {
  if (!spec_.cwd) store_.add_to_project(id_, thread.settings.cwd);
  if (permit_.tree || !can_write(thread.settings)) return {};
  return codex::Failure{codex::ErrorCode::kThreadBusy,
                        "Another call has made the thread writable since this job was started. "
                        "Call `codex_rework` again."};
}

void Worker::stop(const Stop& why) {
  if (over()) return;
  run_ ? run_->stop(why) : on_outcome(outcome_of(why));
}

void Worker::fail(const codex::Failure& failure) { on_outcome(outcome_of(failure)); }

void Worker::on_outcome(codex::Outcome outcome) {
  requests_.cancel();
  timeout_.cancel();
  if (!permit_.slot) queue_.reset();
  outcome_ = std::move(outcome);
  // If work was under way, the job reads as ended only once Codex has gone, with all that it ran.
  // Otherwise nobody need wait: a rework cannot load the thread before this process has let go.
  if (!outcome_->stopped && outcome_->left_running.empty()) save_change();
}

void Worker::finish() {
  save_change();
  permit_.slot.reset();
}

void Worker::save_change() {
  if (!outcome_ || std::exchange(saving_began_, true)) return;
  workspace_.finish([this](std::optional<std::string> warning) {
    if (warning) status_.job().warnings.push_back(std::move(*warning));
    save_end();
  });
}

void Worker::save_end() {
  if (!outcome_) return;
  status_.end(*outcome_, spec_.objective.has_value());
  // Whoever sees that the job has ended must find its tree free.
  permit_.tree.reset();
  // With no first record, nobody was told that the job exists.
  if (status_.write() || !files_.has_status()) {
    work_lock_.reset();
  } else {
    const auto unsaved = store_.announce_unsaved_end(id_, status_.job().state);
    saving_ = Poll(
        loop_, {.interval = 100ms, .limit = JobStore::kKept, .longest_interval = 2s},
        [this] { return status_.write(); },
        [this, unsaved](bool /*saved*/) { work_lock_.reset(); });
  }
  store_.unmark_unfinished(id_);
  wake_pipe_.reset();
}

}  // namespace shim::jobs
