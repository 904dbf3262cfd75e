#pragma once

#include <algorithm>
#include <deque>
#include <thread>

namespace shim::codex {

class ThreadSession;

/// Bounds the turns in flight. Sessions get their slots in the order in which they asked.
///
/// Opening a thread and beginning a turn keep a core of Codex busy, so only a few sessions may be
/// starting at once. The rest wait here, where a cancel costs Codex nothing.
class TurnSlots {
public:
  static constexpr std::size_t kCount = 64;
  /// A machine with more cores than this may start one session on each.
  static constexpr std::size_t kFewestStarting = 4;

  /// Whether the session has a slot now. If not, it is queued for one.
  bool take(ThreadSession& session) {
    if (has(holders_, session)) return true;
    if (!has(line_, session)) line_.push_back(&session);
    if (next() != &session) return false;
    line_.pop_front();
    holders_.push_back(&session);
    starting_.push_back(&session);
    return true;
  }

  /// Says that the session no longer counts as starting.
  void on_started(ThreadSession& session) { std::erase(starting_, &session); }

  /// Gives up the session's slot, or its place in line.
  void release(ThreadSession& session) {
    for (Sessions* sessions : {&holders_, &starting_, &line_}) std::erase(*sessions, &session);
  }

  /// The session that would get a slot now, or null.
  ThreadSession* next() const {
    const bool free =
        holders_.size() < kCount && (starting_.size() < kFewestStarting ||
                                     starting_.size() < std::thread::hardware_concurrency());
    return free && !line_.empty() ? line_.front() : nullptr;
  }

private:
  using Sessions = std::deque<ThreadSession*>;

  static bool has(const Sessions& sessions, ThreadSession& session) {
    return std::find(sessions.begin(), sessions.end(), &session) != sessions.end();
  }

  Sessions holders_;
  Sessions starting_;
  Sessions line_;
};

}  // namespace shim::codex
