#pragma once

#include "opencode/tasks/approvals.h"

// Recording the end of a task, and reporting it.
namespace shim::opencode {

struct TaskReport {
  TaskRecord task;
  Status status = Status::kAccepted;
  std::optional<std::string> output;
  std::optional<std::string> error;
  /// Why OpenCode is trying the model again.
  std::optional<std::string> retrying;
  Approvals approvals;
  /// What else the caller should know of a task that has ended.
  std::vector<std::string> warnings;
};

/// The code of a task that has failed.
inline std::optional<ErrorCode> error_code_of(const TaskReport& report) {
  if (report.status != Status::kFailed || !report.task.ending) return std::nullopt;
  return report.task.ending->code;
}

/// The first ending to be recorded stands, whichever process saw it. Gives the task as it then is.
/// On a full disk, this process keeps the ending and writes it as soon as it can.
void record_ending(Project& project, const std::string& task_id, const Ending& ending,
                   const Done<TaskRecord>& done);

/// Reports a task that has ended. Texts come from `known`, else from OpenCode, which is started
/// for that if need be.
void report_ending(Project& project, const TaskRecord& task, const Ending& ending,
                   std::vector<Message> known, const Done<TaskReport>& done);

}  // namespace shim::opencode
