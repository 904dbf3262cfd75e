#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "codex/call/observer.h"
#include "mcp/call.h"
#include "tools/legacy/messages.h"

namespace shim::tools::legacy {

/// The `codex/event` notifications of one call, in the removed server's order.
class EventStream {
public:
  /// Only a call that `starts_thread` describes its session.
  EventStream(Scheduler& scheduler, mcp::CallPtr call, bool starts_thread);

  void on_thread(const codex::OpenThread& thread);
  void on_event(const codex::TurnEvent& event);
  void on_approval_request(const codex::Approval& approval);
  void on_grant(const codex::Approval& approval);
  /// Sends the last event, which agrees with the call's result.
  void on_outcome(const codex::Outcome& outcome);

private:
  /// app-server announces a command before it asks for approval. The removed server announced it
  /// afterwards, and only if it ran.
  struct HeldCommand {
    Messages start;
    /// Announces it after all, if no request follows.
    Timer patience;
  };

  void on_item_started(const protocol::ItemStartedNotification& started);
  void on_item_completed(const protocol::ItemCompletedNotification& completed);
  void announce(const std::string& item_id);
  void send(Messages messages);

  Scheduler& scheduler_;
  mcp::CallPtr call_;
  bool starts_thread_;
  std::string thread_id_;
  std::string turn_id_;
  /// Warnings can come before the turn's id, which their events carry.
  std::vector<Messages> early_;
  /// Messages that are sent soon, and before any other.
  Messages deferred_;
  Timer deferral_;
  /// Both by item.
  std::map<std::string, std::int64_t> started_at_ms_;
  std::map<std::string, HeldCommand> held_;
  std::optional<std::int64_t> turn_started_at_;
  std::optional<std::int64_t> turn_completed_at_;
  std::optional<std::int64_t> turn_duration_ms_;
  bool error_sent_ = false;
};

}  // namespace shim::tools::legacy
