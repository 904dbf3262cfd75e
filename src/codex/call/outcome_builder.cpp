#include "codex/call/outcome_builder.h"

#include <algorithm>
#include <utility>

#include "base/scrub.h"
#include "base/text.h"
#include "base/utf8.h"
#include "codex/call/notices.h"
#include "codex/messages/notification.h"
#include "os/files.h"

namespace shim::codex {
namespace {

using protocol::ThreadItem;

constexpr std::size_t kLongestEntry = 2000;
/// Codex completes a review that gave nothing, with this as its text.
constexpr std::string_view kNoReview = "Reviewer failed to output a response.";

template <class Total, class Part>
Usage minus(const Total& total, const Part& part) {
  return {total.input_tokens - part.input_tokens,
          total.cached_input_tokens - part.cached_input_tokens,
          total.output_tokens - part.output_tokens,
          total.reasoning_output_tokens - part.reasoning_output_tokens,
          total.total_tokens - part.total_tokens};
}

/// A question or a remark that the model sends through a tool, and does not wait on.
bool is_aside(const ThreadItem::AgentMessage& message) {
  return message.delivery == protocol::AgentMessageDelivery::kAsync;
}

}  // namespace

std::string Outcome::all_answers() const {
  return earlier_answers.empty() ? answer : cat(join(earlier_answers, "\n\n"), "\n\n", answer);
}

void add_once(std::vector<std::string>& list, std::string entry) {
  constexpr std::size_t kMostEntries = 100;
  entry = utf8::excerpt(entry, kLongestEntry);
  if (list.size() > kMostEntries || std::find(list.begin(), list.end(), entry) != list.end())
    return;
  list.push_back(list.size() < kMostEntries ? std::move(entry) : "Further entries were left out.");
}

void OutcomeBuilder::add(const Remarks& remarks) {
  for (const auto& warning : remarks.warnings) add_once(outcome_.warnings, warning);
  for (const auto& notice : remarks.notices) add_notice(outcome_.warnings, notice);
  if (outcome_.effort.empty()) outcome_.effort = remarks.default_effort;
  for (const auto& work : remarks.left_running) add_once(outcome_.left_running, work);
}

void OutcomeBuilder::add(const protocol::Notification& event) {
  if (const auto* hook = std::get_if<protocol::HookCompletedNotification>(&event)) {
    add_hook(hook->run);
  } else if (const auto* delta = std::get_if<protocol::AgentMessageDeltaNotification>(&event)) {
    unfinished_message_ += delta->delta;
  } else if (started_item<ThreadItem::AgentMessage>(event) != nullptr) {
    unfinished_message_.clear();
  } else if (const auto* message = completed_item<ThreadItem::AgentMessage>(event)) {
    is_aside(*message) ? add_aside(message->text) : add_message(message->text);
    ends_in_answer_ = !is_aside(*message) && message->phase != protocol::MessagePhase::kCommentary;
    if (ends_in_answer_ && !message->text.empty() &&
        message->phase == protocol::MessagePhase::kFinalAnswer) {
      answer_is_final_ = true;
    }
  } else if (const auto* review = completed_item<ThreadItem::ExitedReviewMode>(event)) {
    before_review_ended_ = outcome_.answer;
    review_is_empty_ = review->review == kNoReview;
    add_message(review->review);
    outcome_.earlier_answers.clear();
  } else if (std::holds_alternative<protocol::TurnStartedNotification>(event)) {
    ++outcome_.turns;
    outcome_.earlier_answers.clear();
    answer_is_final_ = false;
    ended_by_hook_.reset();
    ends_in_answer_ = false;
  } else if (std::holds_alternative<protocol::ItemStartedNotification>(event)) {
    ends_in_answer_ = false;
  } else if (const auto* ended = std::get_if<protocol::TurnCompletedNotification>(&event)) {
    // The summary holds the final answer, which commentary may have followed.
    for (const auto& item : ended->turn.items) {
      const auto* final = std::get_if<ThreadItem::AgentMessage>(&item.value);
      if (final != nullptr && !final->text.empty() && !is_aside(*final))
        outcome_.answer = final->text;
    }
  } else if (const auto* rerouted = std::get_if<protocol::ModelReroutedNotification>(&event)) {
    outcome_.model = rerouted->to_model;
    add_once(outcome_.warnings, quote(cat("The model `", rerouted->to_model,
                                          "` answered in place of `", rerouted->from_model, "`.")));
  } else if (const auto* warning = std::get_if<protocol::WarningNotification>(&event)) {
    add_notice(outcome_.warnings, quote(warning->message));
  } else if (const auto* updated = std::get_if<protocol::ThreadGoalUpdatedNotification>(&event)) {
    outcome_.goal = updated->goal;
  } else {
    add_from_subagent(event);
  }
}

void OutcomeBuilder::add_from_subagent(const protocol::Notification& event) {
  if (const auto* used = std::get_if<protocol::ThreadTokenUsageUpdatedNotification>(&event)) {
    return add_usage(used->thread_id, used->token_usage);
  }
  if (auto refusal = refusals_.in(event)) add_once(outcome_.warnings, std::move(*refusal));
  if (const auto* image = completed_item<ThreadItem::ImageGeneration>(event)) add_image(*image);
  const auto* patch = completed_item<ThreadItem::FileChange>(event);
  if (patch == nullptr || patch->status != protocol::PatchApplyStatus::kCompleted) return;
  for (const auto& change : patch->changes) patched_.add(change);
  outcome_.changed_files = patched_.all();
}

void OutcomeBuilder::add_declined(std::string_view method, const std::optional<Approval>& approval,
                                  std::string_view why) {
  outcome_.declined.emplace_back(method);
  add_once(outcome_.warnings, approval ? refusals_.of(*approval, why)
                                       : cat("Refused: Codex's request `", method,
                                             "`. This server cannot answer it."));
}

void OutcomeBuilder::add(const git::Changes& changes) {
  for (const auto& warning : changes.warnings()) add_once(outcome_.warnings, warning);
  if (changes.failed) return;
  compared_root_ = changes.root;
  outcome_.changed_files.clear();
  for (const auto& file : changes.files) {
    outcome_.changed_files.push_back(
        utf8::repair((changes.root / file.path).make_preferred().string()));
  }
}

void OutcomeBuilder::add_patched_files() {
  if (compared_root_.empty()) outcome_.changed_files.clear();
  for (auto& path : patched_.still_changed()) {
    if (compared_root_.empty() || !os::path_inside(compared_root_, os::real_path(path)))
      outcome_.changed_files.push_back(std::move(path));
  }
}

void OutcomeBuilder::add_image(const ThreadItem::ImageGeneration& image) {
  if (image.saved_path) return outcome_.images.push_back(*image.saved_path);
  add_once(outcome_.warnings, cat("Codex tried to make an image, but saved none (status `",
                                  quote(image.status, 80), "`)."));
}

void OutcomeBuilder::add_message(const std::string& text) {
  std::string().swap(unfinished_message_);
  if (text.empty()) return;
  if (std::exchange(answer_is_final_, false))
    outcome_.earlier_answers.push_back(std::move(outcome_.answer));
  outcome_.answer = text;
}

void OutcomeBuilder::add_hook(const protocol::HookRunSummary& run) {
  using protocol::HookRunStatus;
  // Not every model marks its final answer, but a Stop hook runs only after one.
  if (run.event_name == protocol::HookEventName::kStop && ends_in_answer_) answer_is_final_ = true;
  const bool stopped = run.status == HookRunStatus::kStopped;
  if (!stopped && run.status != HookRunStatus::kBlocked && run.status != HookRunStatus::kFailed)
    return;
  std::string report = cat("Your `", run.event_name.text(), "` hook ", run.status.text());
  for (const auto& entry : run.entries) {
    if (entry.kind != protocol::HookOutputEntryKind::kContext)
      report += cat(": ", quote(entry.text));
  }
  add_once(outcome_.warnings, report);
  if (refuses_prompt(run) || stopped) {
    ended_by_hook_ = utf8::excerpt(report, kLongestEntry);
  }
}

void OutcomeBuilder::add_aside(const std::string& text) {
  add_once(outcome_.warnings, cat("While it worked, Codex wrote to you: ", quote(text)));
  if (outcome_.answer.empty()) add_message(text);
}

void OutcomeBuilder::discount(const protocol::ThreadTokenUsageUpdatedNotification& count) {
  counted_.try_emplace(count.thread_id, minus(count.token_usage.total, Usage{}));
}

void OutcomeBuilder::add_usage(const std::string& thread_id,
                               const protocol::ThreadTokenUsage& usage) {
  Usage& counted = counted_.try_emplace(thread_id, minus(usage.total, usage.last)).first->second;
  const Usage added = minus(usage.total, counted);
  // When the context overflows, Codex zeroes the counts and sets the total to the window's size.
  if (added.input_tokens < 0 || (usage.total.input_tokens == 0 && usage.total.output_tokens == 0)) {
    counted = minus(usage.total, Usage{});
    return;
  }
  for (const auto& [name, count] : kUsageCounts) {
    counted.*count += added.*count;
    outcome_.usage.*count += added.*count;
  }
}

Outcome OutcomeBuilder::take() {
  if (outcome_.status == Status::kCompleted && ended_by_hook_ &&
      (!ends_in_answer_ || review_is_empty_)) {
    outcome_.status = Status::kFailed;
    outcome_.error_code = ErrorCode::kBadArguments;
    outcome_.cause = cat("A hook ended the turn. ", *ended_by_hook_);
  }
  if (outcome_.status == Status::kCompleted && review_is_empty_) {
    outcome_.status = Status::kFailed;
    outcome_.error_code = ErrorCode::kModelError;
    outcome_.cause = "The reviewer ended without a review. Ask for it again.";
  }
  if (outcome_.status != Status::kCompleted && before_review_ended_) {
    outcome_.answer = std::move(*before_review_ended_);
  }
  if (outcome_.status != Status::kCompleted && !unfinished_message_.empty()) {
    add_message(std::exchange(unfinished_message_, {}));
  }
  std::erase(outcome_.earlier_answers, outcome_.answer);
  if (outcome_.status == Status::kCompleted && trim(outcome_.all_answers()).empty() &&
      outcome_.images.empty()) {
    add_once(outcome_.warnings, "Codex ended its turn without an answer.");
  }
  if (outcome_.status == Status::kInterrupted && !outcome_.error_code &&
      outcome_.stopped != Stop::kCancelled) {
    outcome_.error_code = ErrorCode::kInterrupted;
  }
  add_patched_files();
  return std::move(outcome_);
}

}  // namespace shim::codex
