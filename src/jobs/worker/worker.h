#pragma once

#include <memory>
#include <optional>

#include "base/poll.h"
#include "jobs/changes/workspace.h"
#include "jobs/store/job_store.h"
#include "jobs/store/queue.h"
#include "jobs/worker/job_run.h"
#include "os/wake_pipe.h"

namespace shim::jobs {

/// One job, from its place in the queue to its last record. It is all that its process does.
class Worker {
public:
  /// Takes the job and its spec over from the server. `run` or `fail` must follow.
  static Result<std::unique_ptr<Worker>> take_over(os::EventLoop& loop, JobStore& store,
                                                   const std::string& id);

  const JobSpec& spec() const { return spec_; }

  /// The root of the job's worktree, made or still to be made, if it has one.
  std::optional<std::string> worktree() const;

  /// Waits in the queue, where `most_at_once` jobs may run, and then runs this job. `codex` finds
  /// the command that runs Codex.
  void run(codex::TurnRunner& runner, std::function<Result<os::Command>()> codex,
           std::size_t most_at_once);

  /// Ends a job that has not begun to run.
  void fail(const codex::Failure& failure);

  /// Whether the job has its outcome. The owner then ends Codex, and calls `finish`.
  bool over() const { return outcome_.has_value(); }

  /// Saves the job's change and its last record, unless that is done. On a full disk it keeps
  /// trying.
  void finish();

  /// Whether the last record is written, so that this process may exit.
  bool saved() const { return !work_lock_; }

private:
  Worker(os::EventLoop& loop, JobStore& store, std::string id, os::LockTable::Lock work_lock,
         JobSpec spec);

  void listen_for_requests();
  bool handle_requests();
  void find_tree(const std::string& thread_id);
  void enter_queue();
  void on_wait(const std::string& description);
  void on_permit(Permit permit);
  void prepare_workspace();
  void on_workspace_ready(const Result<Workspace::Ready>& ready);
  codex::OrFailure<> vet(const codex::OpenThread& thread);
  void stop(const codex::Stop& why);
  void on_outcome(codex::Outcome outcome);
  void save_change();
  void save_end();

  os::EventLoop& loop_;
  JobStore& store_;
  const std::string id_;
  JobFiles files_;
  os::LockTable::Lock work_lock_;
  JobSpec spec_;
  StatusWriter status_;
  Workspace workspace_;
  codex::TurnRunner* runner_ = nullptr;
  std::function<Result<os::Command>()> codex_;
  std::size_t most_at_once_ = 0;
  /// Closing it tells those who wait that the job has ended.
  os::PipeWatch wake_pipe_;
  Poll requests_;
  std::optional<QueueWait> queue_;
  Permit permit_;
  Timer timeout_;
  std::optional<JobRun> run_;
  std::optional<codex::Outcome> outcome_;
  bool saving_began_ = false;
  Poll saving_;
};

}  // namespace shim::jobs
