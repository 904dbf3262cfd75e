#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/codec.h"
#include "codex/call/outcome.h"
#include "jobs/store/job_id.h"

namespace shim::jobs {

enum class State { kQueued, kStarting, kRunning, kDone, kIncomplete, kError, kTimeout, kCancelled };

std::string_view name_of(State state);

struct GoalProgress {
  /// In Codex's own words, such as "budgetLimited".
  std::string status;
  std::int64_t tokens_used = 0;
  std::optional<std::int64_t> token_budget;
};

void encode(const GoalProgress& goal, json::value& out);

/// How a job stands. Only its worker writes this, and it stays small.
struct Job {
  std::string id;
  /// The start of its goal or its prompt.
  std::string title;
  State state = State::kQueued;
  /// What a queued job waits for, as a sentence.
  std::optional<std::string> waiting_for;
  std::optional<std::string> thread_id;
  std::optional<std::string> cwd;
  /// The root of the worktree that the job runs in, if that is one of ours.
  std::optional<std::string> worktree;
  std::optional<std::string> model;
  std::optional<std::string> effort;
  std::optional<GoalProgress> goal;
  std::int64_t turns = 0;
  codex::Usage usage;
  WallTime started_at;
  /// Once the job has ended, the time of its end.
  WallTime updated_at;
  /// Why it ended as anything but done.
  std::optional<std::string> error;
  std::optional<std::string> error_code;
  std::vector<std::string> warnings;
  std::vector<std::string> transcript;
  /// Set by a reader, if the job has ended but its worker cannot write the last record yet.
  bool unsaved = false;
  /// Set by a reader, if the job's change has been taken back out of the project.
  bool undone = false;

  bool ended() const { return state > State::kRunning; }
};

bool decode(const json::value& value, Job& out, const Path& path);
void encode(const Job& job, json::value& out);

struct CheckResult {
  std::string command;
  /// None if the check has not run to its end.
  std::optional<std::int64_t> exit_code;
  std::string output_tail;

  bool passed() const { return exit_code == 0; }
};

void encode(const CheckResult& check, json::value& out);

/// How a working tree differs from what it was.
struct Diff {
  /// Absolute paths.
  std::vector<std::string> files;
  std::int64_t lines_added = 0;
  std::int64_t lines_removed = 0;
  /// None if no file differs.
  std::optional<std::string> patch_file;
  std::vector<std::string> warnings;
  /// Those of `files` that were changed after the job's worker had died.
  std::vector<std::string> changed_later;
};

bool decode(const json::value& value, Diff& out, const Path& path);
void encode(const Diff& diff, json::value& out);

/// What a job has produced.
struct JobOutput {
  std::string final_message;
  /// The files that Codex patched. If there is a `diff`, that has the true list.
  std::vector<std::string> changed_files;
  /// Stored in a record of its own.
  std::optional<Diff> diff;
  /// The last message with a whole hand-off. A remark may have followed it.
  std::optional<std::string> report;
  /// Whether Codex ran a command or changed a file after it wrote `report`.
  bool report_outdated = false;
  /// Set by a reader, if the job has a contract, which asks for a report.
  bool report_wanted = false;
  /// The latest run of each check.
  std::vector<CheckResult> checks;
  /// The paths of the images that Codex made.
  std::vector<std::string> images;
};

bool decode(const json::value& value, JobOutput& out, const Path& path);
void encode(const JobOutput& output, json::value& out);

}  // namespace shim::jobs
