#pragma once

#include <string>
#include <vector>

#include "jobs/store/job.h"
#include "jobs/store/job_spec.h"

// The words with which work is handed to Codex.
namespace shim::jobs {

/// Codex refuses a longer objective.
inline constexpr std::size_t kMostObjectiveCharacters = 4000;

using Texts = std::vector<std::string>;

struct Contract {
  std::string goal;
  Texts constraints;
  Texts success_conditions;
  Texts context_files;
};

struct Rework {
  Texts findings;
  Texts failed_conditions;
  Texts constraints;
};

/// These fill in the spec's title, text and objective.
void write_contract(const Contract& contract, JobSpec& spec);
void write_rework(const Rework& rework, JobSpec& spec);
void write_prompt(std::string_view prompt, const Texts& context_files, JobSpec& spec);
/// For resuming a job of format 1, whose contract is only in its thread.
void write_unknown_work(bool has_goal, JobSpec& spec);

/// The spec's text and checks, with a preface if the job resumes work that was begun.
std::string first_message(const JobSpec& spec);

std::string failed_checks_message(const std::vector<CheckResult>& checks, bool has_contract);

}  // namespace shim::jobs
