#include "jobs/worker/limits.h"

#include <utility>

#include "base/text.h"
#include "codex/messages/notification.h"

namespace shim::jobs {
namespace {

using codex::completed_item;
using codex::started_item;
using protocol::ThreadItem;

/// Whether the model begins something other than its last answer.
bool begins_a_step(const protocol::Notification& event) {
  if (const auto* message = started_item<ThreadItem::AgentMessage>(event)) {
    return message->phase == protocol::MessagePhase::kCommentary;
  }
  return std::holds_alternative<protocol::ItemStartedNotification>(event) &&
         started_item<ThreadItem::Reasoning>(event) == nullptr &&
         started_item<ThreadItem::UserMessage>(event) == nullptr;
}

/// The tokens that count against a budget, as Codex counts them for a goal.
std::int64_t budgeted_tokens(const codex::Usage& usage) {
  return usage.input_tokens - usage.cached_input_tokens + usage.output_tokens;
}

}  // namespace

bool BudgetLimit::is_spent(const codex::Usage& usage) const {
  return budget_ && budgeted_tokens(usage) >= *budget_;
}

std::optional<std::string> BudgetLimit::check(const protocol::Notification& event,
                                              const codex::Usage& usage, bool is_goal) {
  if (!is_spent(usage) || !begins_a_step(event)) return std::nullopt;
  const auto used = budgeted_tokens(usage);
  // One response may begin many steps.
  if (std::exchange(used_at_last_step_, used) != used) ++responses_over_budget_;
  if (is_goal && responses_over_budget_ <= kResponsesToWrapUp) return std::nullopt;
  return cat("The token budget ran out before the turn was over: ", used, " of ",
             budget_.value_or(0), " used.");
}

std::optional<std::string> ProgressLimit::check(const codex::TurnEvent& event, Instant now) {
  const protocol::Notification& what = event.what;
  for (auto& command : running_) {
    if (now - command.second < kLongCommand) continue;
    command.second = now;
    progressed_ = true;
  }
  if (const auto* begun = started_item<ThreadItem::CommandExecution>(what)) {
    running_[begun->id] = now;
  } else if (const auto* command = completed_item<ThreadItem::CommandExecution>(what)) {
    running_.erase(command->id);
    note_step(cat(command->command, "\n", command->aggregated_output.value_or("")));
  } else if (const auto* search = completed_item<ThreadItem::WebSearch>(what)) {
    note_step(search->query);
  } else if (const auto* tool = completed_item<ThreadItem::McpToolCall>(what)) {
    note_step(cat(tool->server, tool->tool, to_json(tool->arguments)));
  } else if (const auto* patch = completed_item<ThreadItem::FileChange>(what)) {
    progressed_ = progressed_ || patch->status == protocol::PatchApplyStatus::kCompleted;
  } else if (completed_item<ThreadItem::UserMessage>(what) != nullptr) {
    progressed_ = true;
  }
  if (event.from_subagent || !std::holds_alternative<protocol::TurnStartedNotification>(what)) {
    return std::nullopt;
  }
  idle_turns_ = std::exchange(progressed_, false) ? 0 : idle_turns_ + 1;
  if (idle_turns_ < kMostIdleTurns) return std::nullopt;
  return cat("The goal made no progress for ", kMostIdleTurns,
             " turns: Codex changed no file and ran nothing new. Its final message may say why.");
}

void ProgressLimit::note_step(const std::string& description) {
  if (seen_.insert(std::hash<std::string>()(description)).second) progressed_ = true;
}

}  // namespace shim::jobs
