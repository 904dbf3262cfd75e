#pragma once

#include <functional>

#include "codex/runner/turn_runner.h"
#include "jobs/store/job_spec.h"

namespace shim::jobs {

/// The sandbox of a job that names none. Launch flags can narrow it, but not widen it.
protocol::SandboxMode default_sandbox(const codex::ThreadDefaults& defaults);

/// The mode that the job asks for, which for a thread with a record is that of the record.
protocol::SandboxMode sandbox_of(const JobSpec& spec, const codex::ThreadDefaults& defaults);

bool can_write(const codex::ThreadRecord& thread);

/// The directory that the job will be able to write in. None for a read-only job, and for a thread
/// whose directory only Codex knows.
std::optional<std::string> writable_directory(const JobSpec& spec,
                                              const codex::ThreadDefaults& defaults);

/// Finds out whether the job's thread will have Codex's goal loop. Where it has not, setting a
/// goal succeeds and nothing runs.
void ask_if_goals_work(codex::TurnRunner& runner, const JobSpec& spec,
                       std::function<void(codex::OrFailure<bool>)> done);

/// Refuses a directory in which a job's mistakes could not be seen and taken back: one outside a
/// repository, and one that holds the home folder.
codex::OrFailure<> check_writable_directory(const std::filesystem::path& cwd);

/// Why `--max-sandbox` does not let this server change `project`, if it does not.
std::optional<codex::Failure> refusal_to_change(const std::filesystem::path& project,
                                                const codex::ThreadDefaults& defaults);

/// Gives the network to the thread that `spec` goes on with, by changing the record that the thread
/// is resumed from. A thread with no record gets the network from `request_for`.
Result<> add_network(const JobSpec& spec, const codex::ThreadDefaults& defaults);

/// The call that carries the spec out: a goal if it has an objective, else one turn.
codex::TurnRequest request_for(JobSpec spec, const codex::ThreadDefaults& defaults);

}  // namespace shim::jobs
