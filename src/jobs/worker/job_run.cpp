#include "jobs/worker/job_run.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "codex/messages/notification.h"
#include "jobs/store/job_store.h"
#include "jobs/text/contract.h"
#include "jobs/worker/activity.h"
#include "jobs/worker/request.h"
#include "jobs/worker/worktree_config.h"

namespace shim::jobs {

using codex::Stop;
using protocol::ThreadItem;

codex::Outcome outcome_of(const Stop& why) {
  codex::Outcome outcome{
      .status = codex::Status::kInterrupted, .cause = why.message, .stopped = why.reason};
  if (why.reason == Stop::kTimeout) outcome.error_code = codex::ErrorCode::kTimeout;
  return outcome;
}

codex::Outcome outcome_of(const codex::Failure& failure) {
  return {.cause = failure.message, .error_code = failure.code};
}

JobRun::JobRun(Context context, JobSpec spec)
    : context_(std::move(context)),
      status_(context_.status),
      spec_(std::move(spec)),
      has_contract_(spec_.objective.has_value()),
      guidance_(context_.files,
                [this](std::string_view text) { status_.note(cat("guidance: ", text)); }),
      budget_(spec_.token_budget) {}

void JobRun::start(const std::optional<std::string>& worktree_cwd) {
  if (!worktree_cwd) return load_models();
  const std::string original = std::exchange(spec_.cwd, worktree_cwd).value_or("");
  context_.runner.connection().read_config(
      original, [this, original, copy = *worktree_cwd](const auto& read) {
        if (over_) return;
        const auto config =
            read ? read->for_thread(context_.runner.defaults(), original) : read.error();
        if (!config) return finish(outcome_of(config.error()));
        overrides_ = worktree_overrides(*config, tree_of(original), tree_of(copy));
        load_models();
      });
}

void JobRun::load_models() {
  if (!spec_.effort) return choose_work();
  context_.runner.connection().models().load([this](const auto& /*models*/) { choose_work(); });
}

void JobRun::choose_work() {
  if (over_) return;
  if (!spec_.objective) return begin();
  ask_if_goals_work(context_.runner, spec_, std::bind_front(&JobRun::on_goals_known, this));
}

void JobRun::on_goals_known(const codex::OrFailure<bool>& available) {
  if (over_) return;
  if (!available) return finish(outcome_of(available.error()));
  if (!*available) {
    spec_.objective.reset();
    status_.job().warnings.emplace_back(
        "Goals are disabled in Codex's config (`features.goals`), so this job runs one turn, and "
        "`done` means only that the turn succeeded.");
  }
  begin();
}

void JobRun::begin() {
  spec_.text = first_message(spec_);
  guidance_.append_to(spec_.text);
  if (const auto added =
          spec_.network ? add_network(spec_, context_.runner.defaults()) : Result<>();
      !added) {
    return finish(
        outcome_of(codex::Failure{codex::ErrorCode::kBadArguments, added.error().message}));
  }
  auto request = request_for(spec_, context_.runner.defaults());
  if (auto* fresh = std::get_if<codex::NewThread>(&request.thread))
    fresh->derived_config = overrides_;
  request.vet = [this, first = std::move(request.vet)](const codex::OpenThread& thread) {
    auto fit = first ? first(thread) : codex::OrFailure<>();
    if (fit && spec_.effort)
      fit = context_.runner.connection().models().vet_effort(thread.settings.model, *spec_.effort);
    return fit ? context_.vet(thread) : fit;
  };
  call(std::move(request));
}

void JobRun::call(codex::TurnRequest request) {
  const auto on_wait = [this, last = std::string()](std::string_view why) mutable {
    if (why != std::exchange(last, why)) status_.note(why);
  };
  is_goal_ = std::holds_alternative<codex::Goal>(request.work);
  turn_ = context_.runner.run(std::move(request),
                              {.on_wait = on_wait,
                               .on_thread = std::bind_front(&JobRun::on_thread, this),
                               .on_event = std::bind_front(&JobRun::on_event, this),
                               .on_outcome = std::bind_front(&JobRun::on_call_ended, this)});
}

void JobRun::on_thread(const codex::OpenThread& thread) {
  status_.job().cwd = thread.settings.cwd;
  if (std::exchange(thread_, thread)) return;
  if (spec_.thread_id && !spec_.sandbox && !spec_.resumes_after && thread.recorded &&
      !can_write(thread.settings)) {
    status_.job().warnings.emplace_back(
        "The thread is read-only, so this job can change no file. For that, use "
        "`codex_implement`.");
  }
}

void JobRun::on_event(const codex::TurnEvent& event) {
  status_.update(turn_->so_far());
  const bool new_turn =
      !event.from_subagent && std::holds_alternative<protocol::TurnStartedNotification>(event.what);
  if (new_turn) status_.note(cat("turn ", status_.job().turns));
  if (const auto line = line_for(event); !line.empty()) status_.note(line);
  if (codex::started_item<ThreadItem::CommandExecution>(event.what) != nullptr ||
      codex::started_item<ThreadItem::FileChange>(event.what) != nullptr) {
    status_.outdate_report();
  }
  keep_to_limits(event);
  if (event.from_subagent || !turn_) return;
  if (const auto* said = codex::completed_item<ThreadItem::AgentMessage>(event.what)) {
    status_.take_message(said->text);
  }
  guidance_.observe(event.what);
  if (!new_turn) return;
  // The record is written at once, so that the thread can be found if this process is killed.
  if (std::exchange(status_.job().state, State::kRunning) != State::kRunning) status_.write();
  deliver_guidance();
}

void JobRun::keep_to_limits(const codex::TurnEvent& event) {
  const auto& goal = turn_->so_far().goal;
  if (is_goal_ && goal && goal->status == protocol::ThreadGoalStatus::kComplete) return;
  auto reason = budget_.check(event.what, status_.job().usage, is_goal_);
  if (!reason && !stop_) {
    reason = progress_.check(event, context_.runner.scheduler().now());
    if (reason) status_.note_no_progress();
  }
  if (reason) stop({Stop::kAborted, std::move(*reason)});
}

void JobRun::on_call_ended(codex::Outcome outcome) {
  const auto ended_call = std::exchange(turn_, nullptr);
  status_.end_call(outcome);
  // What an earlier call left running must be stopped too.
  for (auto& left : outcome_.left_running) codex::add_once(outcome.left_running, std::move(left));
  outcome_ = std::move(outcome);
  if (outcome_.status != codex::Status::kCompleted || spec_.checks.empty() || !thread_)
    return finish(outcome_);
  if (stop_) return finish_as(outcome_of(*stop_));
  const auto& codex = context_.codex;
  auto sandbox =
      codex ? CheckSandbox::of(*thread_, context_.runner.defaults(), *codex) : codex.error();
  if (!sandbox) return on_checked(0, sandbox.error());
  sandbox_ = std::move(*sandbox);
  for (auto& check : status_.edit_output().checks) check = {check.command};
  run_check(0);
}

void JobRun::run_check(std::size_t index) {
  if (index == spec_.checks.size() || !sandbox_) return after_checks();
  status_.note(cat("checking: ", spec_.checks[index]));
  check_.emplace(context_.loop, *sandbox_, spec_.checks[index],
                 std::bind_front(&JobRun::on_checked, this, index));
}

void JobRun::on_checked(std::size_t index, Result<CheckResult> result) {
  check_.reset();
  if (!result) {
    return finish_as({.cause = cat("The checks could not be run: ", result.error().message),
                      .error_code = codex::ErrorCode::kCodexExited});
  }
  status_.edit_output().checks.at(index) = *result;
  if (stop_) return finish_as(outcome_of(*stop_));
  status_.note(result->passed() ? cat("check passed: ", result->command)
                                : cat("check failed with exit ", result->exit_code.value_or(0),
                                      ": ", result->command, "\n", result->output_tail));
  run_check(index + 1);
}

void JobRun::after_checks() {
  const bool gave_up =
      is_goal_ && outcome_.goal && outcome_.goal->status != protocol::ThreadGoalStatus::kComplete;
  if (std::ranges::all_of(status_.checks(), &CheckResult::passed) || gave_up ||
      budget_.is_spent(status_.job().usage) || ++fix_rounds_ > kMostFixRounds) {
    return finish(outcome_);
  }
  std::string message = failed_checks_message(status_.checks(), has_contract_);
  guidance_.append_to(message);
  call({.thread = codex::OldThread{outcome_.thread_id}, .work = codex::Prompt{std::move(message)}});
}

void JobRun::deliver_guidance() {
  if (turn_) guidance_.deliver(*turn_);
}

void JobRun::stop(const Stop& why) {
  if (over_ || stop_) return;
  stop_ = why;
  if (check_) return check_->stop();
  if (const auto turn = turn_) return turn->stop(why);
  finish(outcome_of(why));
}

/// Ends the job between two calls.
void JobRun::finish_as(codex::Outcome ending) {
  ending.left_running = outcome_.left_running;
  finish(std::move(ending));
}

void JobRun::finish(codex::Outcome outcome) {
  over_ = true;
  context_.on_outcome(std::move(outcome));
}

}  // namespace shim::jobs
