#pragma once

#include <functional>
#include <optional>

#include "codex/runner/turn_runner.h"
#include "jobs/store/job_files.h"
#include "jobs/worker/check_process.h"
#include "jobs/worker/guidance_queue.h"
#include "jobs/worker/limits.h"
#include "jobs/worker/status_writer.h"

namespace shim::jobs {

/// The part of a job that Codex takes part in: its turns with their guidance and limits, then the
/// checks, and further turns while a check fails.
class JobRun {
public:
  static constexpr int kMostFixRounds = 3;

  struct Context {
    os::EventLoop& loop;
    codex::TurnRunner& runner;
    /// The command that runs Codex in the runner's home.
    Result<os::Command> codex;
    JobFiles files;
    StatusWriter& status;
    /// A last check of the job's thread. A failure keeps the first turn from starting.
    std::function<codex::OrFailure<>(const codex::OpenThread&)> vet;
    /// Called once, and last.
    std::function<void(codex::Outcome)> on_outcome;
  };

  JobRun(Context context, JobSpec spec);

  /// `worktree_cwd` is the directory in a new worktree that stands for the spec's `cwd`.
  void start(const std::optional<std::string>& worktree_cwd);
  void deliver_guidance();
  void stop(const codex::Stop& why);

private:
  void load_models();
  void choose_work();
  void on_goals_known(const codex::OrFailure<bool>& available);
  void begin();
  void call(codex::TurnRequest request);
  void on_thread(const codex::OpenThread& thread);
  void on_event(const codex::TurnEvent& event);
  void keep_to_limits(const codex::TurnEvent& event);
  void on_call_ended(codex::Outcome outcome);
  void run_check(std::size_t index);
  void on_checked(std::size_t index, Result<CheckResult> result);
  void after_checks();
  void finish_as(codex::Outcome ending);
  void finish(codex::Outcome outcome);

  Context context_;
  StatusWriter& status_;
  JobSpec spec_;
  bool has_contract_;
  /// The settings that make a new worktree like its project.
  json::object overrides_;
  GuidanceQueue guidance_;
  BudgetLimit budget_;
  ProgressLimit progress_;
  codex::TurnHandle turn_;
  bool is_goal_ = false;
  std::optional<codex::OpenThread> thread_;
  /// The outcome of the latest call that has ended.
  codex::Outcome outcome_;
  std::optional<CheckSandbox> sandbox_;
  std::optional<CheckProcess> check_;
  int fix_rounds_ = 0;
  /// Set once the job has been told to stop.
  std::optional<codex::Stop> stop_;
  bool over_ = false;
};

/// How a job ends that is stopped while Codex has no turn of it.
codex::Outcome outcome_of(const codex::Stop& why);
codex::Outcome outcome_of(const codex::Failure& failure);

}  // namespace shim::jobs
