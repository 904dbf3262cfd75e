// How a lane takes what app-server says of its thread and its sub-agents.

#include "codex/notification.h"
#include "codex/thread_lane.h"

namespace shim::codex {

bool ThreadLane::adopt(const std::string& subagent_id) {
  if (!loaded_) return false;
  if (!subagents_.insert(subagent_id).second) return true;
  context_.routes.add_subagent(subagent_id, *this);
  sweep_if_unconfined(subagent_id);
  if (unloader_) unloader_->add(subagent_id);
  return true;
}

void ThreadLane::on_notification(const protocol::Notification& notification) {
  const bool from_subagent = thread_id_of(notification) != id_;
  const bool had_commands = has_commands();
  activity_.observe(notification);
  if (started_item<protocol::ThreadItem::CommandExecution>(notification) != nullptr) {
    context_.sweeper.watch(thread_id_of(notification));
  }
  if (had_commands && !has_commands()) {
    last_active_ = context_.scheduler.now();
    context_.changed();
  }
  for (const auto& subagent : subagents_in(notification)) adopt(subagent);

  if (const auto* closed = std::get_if<protocol::ThreadClosedNotification>(&notification)) {
    on_closed(closed->thread_id);
  } else if (running_) {
    running_->on_notification(notification, from_subagent);
  } else if (opener_ && std::holds_alternative<protocol::WarningNotification>(notification)) {
    early_warnings_.push_back(notification);
  } else if (opener_) {
    opener_->on_notification(notification);
  }
}

void ThreadLane::on_closed(const std::string& thread_id) {
  if (unloader_) return unloader_->on_closed(thread_id);
  if (thread_id != id_ || !loaded_) return;
  if (running_)
    return running_->fail({ErrorCode::kCodexExited, "Codex closed the thread in mid-turn."});
  unload();
}

void ThreadLane::on_request(protocol::ServerRequest request, rpc::Reply reply) {
  if (!running_) return decline(request, std::move(reply));
  const bool from_subagent = thread_id_of(request) != id_;
  running_->on_request(std::move(request), std::move(reply), from_subagent);
}

}  // namespace shim::codex
