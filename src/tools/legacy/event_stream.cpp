#include "tools/legacy/event_stream.h"

#include <utility>

#include "codex/messages/notification.h"

namespace shim::tools::legacy {
namespace {

using Command = protocol::ThreadItem::CommandExecution;
using CommandApproval = protocol::CommandExecutionRequestApprovalParams;

/// An approval request follows its command's item at once, or not at all.
constexpr Duration kWaitForRequest = 1s;

}  // namespace

EventStream::EventStream(Scheduler& scheduler, mcp::CallPtr call, bool starts_thread)
    : scheduler_(scheduler), call_(std::move(call)), starts_thread_(starts_thread) {}

void EventStream::on_thread(const codex::OpenThread& thread) {
  thread_id_ = thread.id;
  if (starts_thread_) send(session_messages(thread));
}

void EventStream::on_event(const codex::TurnEvent& event) {
  if (event.from_subagent) return;
  const auto& what = event.what;
  if (event.turn_id.empty()) return early_.push_back(messages_for(what));
  if (turn_id_ != event.turn_id) {
    turn_id_ = event.turn_id;
    for (auto& messages : std::exchange(early_, {})) send(std::move(messages));
  }

  if (const auto* started = std::get_if<protocol::ItemStartedNotification>(&what)) {
    on_item_started(*started);
  } else if (const auto* completed = std::get_if<protocol::ItemCompletedNotification>(&what)) {
    return on_item_completed(*completed);
  } else if (const auto* output =
                 std::get_if<protocol::CommandExecutionOutputDeltaNotification>(&what)) {
    announce(output->item_id);
  } else if (const auto* report = std::get_if<protocol::ErrorNotification>(&what)) {
    error_sent_ = !report->will_retry;
  } else if (const auto* ended = std::get_if<protocol::TurnCompletedNotification>(&what)) {
    turn_started_at_ = ended->turn.started_at;
    turn_completed_at_ = ended->turn.completed_at;
    turn_duration_ms_ = ended->turn.duration_ms;
  }
  send(messages_for(what));
}

void EventStream::on_item_started(const protocol::ItemStartedNotification& started) {
  const std::string id = codex::id_of(started.item);
  started_at_ms_[id] = started.started_at_ms;
  const auto* command = std::get_if<Command>(&started.item.value);
  if (command == nullptr || command->process_id) {
    held_.erase(id);
    return send(start_messages(started));
  }
  held_[id] = {start_messages(started),
               scheduler_.after(kWaitForRequest, [this, id] { announce(id); })};
}

void EventStream::on_item_completed(const protocol::ItemCompletedNotification& completed) {
  const std::string id = codex::id_of(completed.item);
  const auto start = started_at_ms_.extract(id);
  const auto* command = std::get_if<Command>(&completed.item.value);
  const bool declined =
      command != nullptr && command->status == protocol::CommandExecutionStatus::kDeclined;
  if (declined && held_.erase(id) > 0) return;
  announce(id);
  send(completion_messages(completed, start ? std::optional(start.mapped()) : std::nullopt));
  // These wait until Codex's message is freed, so that a long answer is held one time fewer.
  deferred_ = older_completion_messages(completed);
  deferral_ = scheduler_.after(0ms, [this] { send({}); });
}

void EventStream::on_approval_request(const codex::Approval& approval) {
  if (const auto* command = std::get_if<CommandApproval>(&approval)) {
    const auto held = held_.find(command->item_id);
    if (held != held_.end()) held->second.patience.cancel();
  }
  send(approval_messages(approval));
}

void EventStream::on_grant(const codex::Approval& approval) {
  if (const auto* command = std::get_if<CommandApproval>(&approval)) announce(command->item_id);
}

void EventStream::announce(const std::string& item_id) {
  if (auto held = held_.extract(item_id)) send(std::move(held.mapped().start));
}

void EventStream::on_outcome(const codex::Outcome& outcome) {
  held_.clear();
  if (thread_id_.empty()) return;
  turn_id_ = outcome.turn_id;
  for (auto& messages : std::exchange(early_, {})) send(std::move(messages));

  Messages last;
  if (outcome.status == codex::Status::kFailed) {
    if (!error_sent_) last.add("error").put("message", outcome.cause);
  } else {
    const bool completed = outcome.status == codex::Status::kCompleted;
    auto message = last.add(completed ? "task_complete" : "turn_aborted").put("turn_id", turn_id_);
    if (!completed) {
      message.put("reason", "interrupted");
    } else if (outcome.answer.empty()) {
      message.put("last_agent_message", json::value());
    } else {
      message.put("last_agent_message", outcome.answer);
    }
    message.put("started_at", turn_started_at_)
        .put("completed_at", turn_completed_at_)
        .put("duration_ms", turn_duration_ms_);
  }
  send(std::move(last));
}

void EventStream::send(Messages messages) {
  if (!deferred_.list.empty()) send(std::exchange(deferred_, {}));
  for (auto& message : messages.list) {
    json::object params(3);
    ObjectWriter(params["_meta"]).put("requestId", call_->id()).put("threadId", thread_id_);
    params["id"] = turn_id_;
    params["msg"] = std::move(message);
    call_->notify("codex/event", std::move(params));
  }
}

}  // namespace shim::tools::legacy
