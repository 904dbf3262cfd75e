#pragma once

#include "base/scheduler.h"
#include "jobs/store/job_files.h"

namespace shim::jobs {

/// A worker's copy of its job, and the only writer of the job's record.
class StatusWriter {
public:
  StatusWriter(Scheduler& scheduler, JobFiles files, Job job)
      : scheduler_(scheduler), files_(std::move(files)), job_(std::move(job)) {}

  Job& job() { return job_; }

  /// Says whether the record was written. The first of a run of failures is logged.
  bool write();

  /// Adds a line to the transcript.
  void note(std::string_view line);

  /// Takes in what the turns have done. A busy job is written a few times a second, with its
  /// output, so that little is lost if the worker is killed.
  void update(const codex::Outcome& so_far);

  /// Keeps a message of the model's if it is a report.
  void take_message(const std::string& text);

  /// Takes in a call that has ended, so that the next call's turns and tokens are added to its own.
  void end_call(const codex::Outcome& outcome);

  const std::vector<CheckResult>& checks() const { return output_.checks; }
  /// The output, for a change that is to be written soon.
  JobOutput& edit_output();

  /// Notes that work has followed the report that is kept.
  void outdate_report();

  /// Notes that the job is being stopped because its goal makes no progress.
  void note_no_progress() { no_progress_ = true; }

  /// Gives the job its end state. `outcome` has been through `end_call`, if it is a call's. The
  /// next `write` is the last that is needed.
  void end(const codex::Outcome& outcome, bool has_contract);

private:
  void write_soon();
  std::optional<std::string> admitted_failure() const;
  void take_output(const codex::Outcome& outcome);

  Scheduler& scheduler_;
  JobFiles files_;
  Job job_;
  JobOutput output_;
  bool output_changed_ = false;
  /// The totals of the calls that have ended.
  std::int64_t earlier_turns_ = 0;
  codex::Usage earlier_usage_;
  std::size_t earlier_files_ = 0;
  /// How many of the current call's patched files are in the output.
  std::size_t files_taken_ = 0;
  bool no_progress_ = false;
  bool failing_ = false;
  Timer next_write_;
};

}  // namespace shim::jobs
