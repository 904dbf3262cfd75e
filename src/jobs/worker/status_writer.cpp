#include "jobs/worker/status_writer.h"

#include <algorithm>
#include <iterator>
#include <set>
#include <utility>

#include "base/log.h"
#include "base/scrub.h"
#include "base/text.h"
#include "codex/call/outcome.h"
#include "jobs/store/transcript.h"
#include "jobs/text/conditions.h"
#include "jobs/text/handoff.h"

namespace shim::jobs {
namespace {

using protocol::ThreadGoalStatus;

State state_after(codex::Stop::Reason reason) {
  if (reason == codex::Stop::kCancelled) return State::kCancelled;
  if (reason == codex::Stop::kTimeout) return State::kTimeout;
  return reason == codex::Stop::kAborted ? State::kIncomplete : State::kError;
}

std::string why_unmet(const protocol::ThreadGoal& goal) {
  if (goal.status == ThreadGoalStatus::kBlocked) {
    return "The goal is blocked: Codex cannot go on by itself. Its final message may say why.";
  }
  if (goal.status == ThreadGoalStatus::kBudgetLimited) {
    return cat("The token budget ran out before the goal was met: ", goal.tokens_used, " of ",
               goal.token_budget.value_or(0), " used.");
  }
  return cat("The goal was not met: Codex left it `", goal.status.text(), "`.");
}

/// Copies in what is known of the job's turns so far.
void record_progress(Job& job, const codex::Outcome& so_far) {
  if (!so_far.thread_id.empty()) job.thread_id = so_far.thread_id;
  if (!so_far.model.empty()) job.model = so_far.model;
  if (!so_far.effort.empty()) job.effort = so_far.effort;
  if (const auto& goal = so_far.goal) {
    job.goal = {std::string(goal->status.text()), goal->tokens_used, goal->token_budget};
  }
  for (const auto& warning : so_far.warnings) codex::add_once(job.warnings, warning);
}

/// Gives the job its end state, and the reason unless that state is `done`.
void record_end(Job& job, const codex::Outcome& outcome, bool no_progress) {
  constexpr std::size_t kLongestCause = 8000;
  if (!outcome.stopped && !outcome.left_running.empty()) {
    codex::add_once(job.warnings,
                    cat("Codex ended without waiting for these, so they were stopped: ",
                        join(outcome.left_running, "; ")));
  }
  if (outcome.status != codex::Status::kCompleted) {
    job.state = outcome.stopped ? state_after(*outcome.stopped) : State::kError;
    job.error = quote(outcome.cause, kLongestCause);
    // To the runner, a job that one of its own limits stopped was merely interrupted.
    if (job.state == State::kIncomplete) {
      if (no_progress) job.error_code = "no_progress";
    } else if (outcome.error_code) {
      job.error_code = name_of(*outcome.error_code);
    }
  } else if (outcome.goal && outcome.goal->status != ThreadGoalStatus::kComplete) {
    job.state = State::kIncomplete;
    job.error = why_unmet(*outcome.goal);
  } else {
    job.state = State::kDone;
  }
}

std::optional<std::string> failed_check(const std::vector<CheckResult>& checks) {
  const auto failed = std::ranges::find_if_not(checks, &CheckResult::passed);
  if (failed == checks.end()) return std::nullopt;
  return cat(
      "The check `", quote_line(failed->command, kTranscriptLineBytes), "` ",
      failed->exit_code ? cat("fails with exit code ", *failed->exit_code, ".") : "was not run.");
}

}  // namespace

bool StatusWriter::write() {
  next_write_.cancel();
  // An ended status promises that the output is whole, so the output is written first.
  auto written = output_changed_ ? files_.write(output_) : Result<>();
  output_changed_ = !written;
  if (!job_.ended()) job_.updated_at = wall_time();
  if (written) written = files_.write(job_);
  if (!written && !failing_) log(written.error().message);
  failing_ = !written;
  return written.has_value();
}

void StatusWriter::write_soon() {
  if (!next_write_.pending()) next_write_ = scheduler_.after(100ms, [this] { write(); });
}

void StatusWriter::note(std::string_view line) {
  add_line(job_.transcript, line);
  append_to_transcript(files_.transcript(), wall_time(), line);
  write_soon();
}

void StatusWriter::update(const codex::Outcome& so_far) {
  record_progress(job_, so_far);
  job_.turns = earlier_turns_ + so_far.turns;
  for (const auto& entry : codex::kUsageCounts) {
    job_.usage.*entry.second = earlier_usage_.*entry.second + so_far.usage.*entry.second;
  }
  take_output(so_far);
  write_soon();
}

void StatusWriter::end_call(const codex::Outcome& outcome) {
  update(outcome);
  earlier_turns_ = job_.turns;
  earlier_usage_ = job_.usage;
  earlier_files_ = output_.changed_files.size();
  files_taken_ = 0;
  for (const auto& image : outcome.images) edit_output().images.push_back(image);
}

JobOutput& StatusWriter::edit_output() {
  output_changed_ = true;
  write_soon();
  return output_;
}

void StatusWriter::take_message(const std::string& text) {
  if (std::ranges::count(read_handoff(text), std::optional<std::string>()) > 0) return;
  output_.report = text;
  output_.report_outdated = false;
  output_changed_ = true;
}

void StatusWriter::outdate_report() {
  if (output_.report && !std::exchange(output_.report_outdated, true)) output_changed_ = true;
}

std::optional<std::string> StatusWriter::admitted_failure() const {
  // The final message may hold the conditions without being a whole report.
  auto section = read_handoff(output_.final_message).at(kConditionsSection);
  auto unmet = section ? std::nullopt : unmet_label(output_.final_message);
  if (!section && output_.report) section = read_handoff(*output_.report).at(kConditionsSection);
  if (!unmet && section) unmet = unmet_condition(*section);
  if (!unmet) return std::nullopt;
  return cat("Codex's last report says that a condition is not met: ",
             quote_line(*unmet, kTranscriptLineBytes));
}

void StatusWriter::end(const codex::Outcome& outcome, bool has_contract) {
  record_end(job_, outcome, no_progress_);
  auto shortfall = failed_check(output_.checks);
  if (!shortfall && has_contract) shortfall = admitted_failure();
  if (shortfall && job_.state == State::kDone) {
    job_.state = State::kIncomplete;
    job_.error = std::move(shortfall);
  }
  job_.waiting_for.reset();
  job_.updated_at = wall_time();
}

void StatusWriter::take_output(const codex::Outcome& outcome) {
  if (auto answers = outcome.all_answers(); !answers.empty() && answers != output_.final_message) {
    edit_output().final_message = std::move(answers);
  }
  if (std::exchange(files_taken_, outcome.changed_files.size()) == outcome.changed_files.size())
    return;
  auto& files = edit_output().changed_files;
  // The call's last list lacks the files that are again as they were.
  files.resize(earlier_files_);
  const std::set<std::string> known(files.begin(), files.end());
  std::ranges::copy_if(outcome.changed_files, std::back_inserter(files),
                       [&](const std::string& file) { return !known.contains(file); });
}

}  // namespace shim::jobs
