#include "tools/common/progress_text.h"

#include <algorithm>

#include "base/overloaded.h"
#include "base/scrub.h"
#include "base/shell_command.h"
#include "base/text.h"
#include "base/utf8.h"
#include "codex/messages/notification.h"
#include "tools/common/wording.h"

namespace shim::tools {
namespace {

using protocol::ThreadItem;

/// A progress message has 200 bytes, which the note and the action share.
constexpr std::size_t kLongestPart = 180;
constexpr std::size_t kLongestSharedPart = 94;

}  // namespace

std::string ProgressText::action_of(const ThreadItem& item) const {
  const Overloaded action{
      [](const ThreadItem::CommandExecution& run) {
        return cat("Running ", without_shell(run.command));
      },
      [this](const ThreadItem::FileChange& patch) {
        return patch.changes.size() == 1
                   ? cat("Editing ", path_within(cwd_, patch.changes.front().path))
                   : cat("Editing ", patch.changes.size(), " files");
      },
      [](const ThreadItem::McpToolCall& call) {
        return cat("Calling ", call.server, ".", call.tool);
      },
      [](const ThreadItem::WebSearch& /*search*/) { return cat("Searching the web"); },
      [](const ThreadItem::AgentMessage& /*message*/) { return cat("Writing"); },
      [](const auto& /*other*/) { return std::string(); }};
  return quote_line(std::visit(action, item.value), kLongestPart);
}

bool ProgressText::take(const codex::TurnEvent& event) {
  const std::string_view who = event.from_subagent ? "Sub-agent: " : "";
  if (const auto* error = std::get_if<protocol::ErrorNotification>(&event.what)) {
    reconnecting_ = error->will_retry;
    // A message that the lost connection cut off never ends.
    std::erase_if(actions_, [](const auto& action) { return action.second == "Writing"; });
    return true;
  }
  if (const auto* started = std::get_if<protocol::ItemStartedNotification>(&event.what)) {
    const std::string action = action_of(started->item);
    if (!action.empty()) actions_.emplace_back(codex::id_of(started->item), cat(who, action));
  } else if (const auto* ended = std::get_if<protocol::ItemCompletedNotification>(&event.what)) {
    const std::string id = codex::id_of(ended->item);
    std::erase_if(actions_, [&id](const auto& action) { return action.first == id; });
    const auto* said = std::get_if<ThreadItem::AgentMessage>(&ended->item.value);
    // A longer message is no remark in passing, and scrubbing would copy it several times.
    constexpr std::size_t kLongestRemark = std::size_t{64} << 10U;
    if (said != nullptr && !event.from_subagent && said->text.size() <= kLongestRemark &&
        said->phase != protocol::MessagePhase::kFinalAnswer) {
      note_ = quote_line(said->text, kLongestPart);
    }
  } else if (const auto* plan = std::get_if<protocol::TurnPlanUpdatedNotification>(&event.what)) {
    const auto step = std::ranges::find_if(plan->plan, [](const auto& one) {
      return one.status != protocol::TurnPlanStepStatus::kCompleted;
    });
    if (step == plan->plan.end() || event.from_subagent) return false;
    note_ = quote_line(
        cat("Step ", step - plan->plan.begin() + 1, " of ", plan->plan.size(), ": ", step->step),
        kLongestPart);
  } else {
    return false;
  }
  reconnecting_ = false;
  return true;
}

std::string ProgressText::text() const {
  if (reconnecting_) return "Reconnecting to the model";
  if (actions_.empty()) return note_.empty() ? "Thinking" : note_;
  const std::string& action = actions_.back().second;
  if (note_.empty()) return action;
  return cat(utf8::excerpt(note_, kLongestSharedPart), " | ",
             utf8::excerpt(action, kLongestSharedPart));
}

}  // namespace shim::tools
