#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "base/scheduler.h"
#include "codex/call/observer.h"

// When a job that would go on must be stopped. These classes do no I/O.
namespace shim::jobs {

/// Codex tells the model to wrap up when a goal's budget is spent, but does not make it.
class BudgetLimit {
public:
  static constexpr int kResponsesToWrapUp = 5;

  explicit BudgetLimit(std::optional<std::int64_t> budget) : budget_(budget) {}

  bool is_spent(const codex::Usage& usage) const;

  /// Gives the reason to stop, if `event` begins a step that the budget does not allow. A goal may
  /// take a few responses to wrap up, and a plain turn may only give its answer.
  std::optional<std::string> check(const protocol::Notification& event, const codex::Usage& usage,
                                   bool is_goal);

private:
  std::optional<std::int64_t> budget_;
  int responses_over_budget_ = 0;
  std::int64_t used_at_last_step_ = 0;
};

/// Codex starts a goal's next turn for as long as the goal is open, even if the model only repeats
/// itself. A turn makes progress if it does something that no earlier turn did, or waits for a
/// command.
class ProgressLimit {
public:
  static constexpr int kMostIdleTurns = 5;
  /// A command that runs for this long is something to wait for, even if it has run before.
  static constexpr Duration kLongCommand = 5s;

  /// Gives the reason to stop, if `event` begins another turn after too many without progress.
  std::optional<std::string> check(const codex::TurnEvent& event, Instant now);

private:
  void note_step(const std::string& description);

  std::set<std::size_t> seen_;
  /// When each command that still runs was last counted, by its item's id.
  std::map<std::string, Instant> running_;
  int idle_turns_ = 0;
  bool progressed_ = true;
};

}  // namespace shim::jobs
