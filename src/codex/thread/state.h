#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <vector>

#include "codex/messages/failure.h"

namespace shim::codex {

/// The life of one thread and the queue of its calls, free of I/O: feed it what happened, then do
/// what it returns, in order. A thread does one thing at a time, because app-server would take a
/// second turn as guidance for the first. docs/architecture.md has the diagram.
class ThreadState {
public:
  using CallId = std::uint64_t;

  enum class Phase {
    kUnloaded,
    /// The thread is being started or resumed, for the first call in the queue.
    kOpening,
    /// The thread is loaded, and no call's turn runs. Commands and sub-agents may.
    kIdle,
    kRunning,
    kUnloading,
  };

  /// What keeps the first call in the queue from going on.
  enum class Obstacle {
    /// The loaded thread's settings do not suit the call. Codex takes new ones only on a load.
    kSettings,
    /// Another process has the thread.
    kLock,
    /// Too many other threads are at work.
    kSlot,
    /// No app-server is ready.
    kServer,
  };

  struct Action {
    enum Kind {
      /// Get the lock, a slot and a server for `next_call`, then report `on_prepared`.
      kPrepare,
      kOpen,
      kRun,
      /// Tell the call that an earlier one is ahead of it.
      kAnnounceWait,
      /// End the call with `failure`. It then reports `on_call_over`.
      kFail,
      /// Give the call's outcome to its caller.
      kAnswer,
      /// Give up the slot, and show other processes that we have no work for the thread.
      kRest,
      /// Tell the next process which background work the unload is about to stop.
      kLeaveNote,
      kUnload,
      /// Drop all that belonged to the loaded thread, and release the lock.
      kForget,
    };

    Kind kind;
    CallId call = 0;
    Failure failure;
  };
  using Actions = std::vector<Action>;

  /// How a call left the thread.
  struct CallEnd {
    /// Whether Codex took the call's work on, or may have.
    bool reached_codex = false;
    /// Whether something may still run that only an unload ends.
    bool must_unload = false;
    /// Whether another process waits for the thread.
    bool wanted_elsewhere = false;
  };

  /// `has_history` is false for a thread that the first call will start.
  explicit ThreadState(bool has_history) : has_history_(has_history) {}

  Actions on_call(CallId call);
  /// Reports the result of kPrepare. With no obstacle, the next call goes on.
  Actions on_prepared(std::optional<Obstacle> obstacle);
  /// An obstacle may be gone.
  Actions on_retry();
  Actions on_opened();
  /// The thread did not open. If it has an id, app-server may have loaded it all the same.
  Actions on_open_failed(const Failure& failure, bool has_id);
  /// The thread started on an outdated config. Its call stays first in line, for another start.
  Actions on_open_outdated(bool has_id);
  /// A call has ended, in the queue or in its turn.
  Actions on_call_over(CallId call, CallEnd end);
  /// The thread has been idle for too long, or too many threads are.
  Actions on_expired();
  /// Another process waits for the thread.
  Actions on_wanted_elsewhere();
  /// Codex has closed the thread.
  Actions on_closed();
  /// The thread and all of its sub-agents are gone.
  Actions on_unloaded();
  Actions on_server_exit(const Failure& failure);
  Actions on_server_missing(const Failure& failure);
  Actions on_shut_down(const Failure& failure);

  Phase phase() const { return phase_; }
  /// Whether Codex has stored the thread. One that has had no turn cannot be resumed.
  bool has_history() const { return has_history_; }
  bool has_queue() const { return !queue_.empty(); }
  /// Whether the thread waits for app-server to do something.
  bool busy() const { return phase_ != Phase::kUnloaded && phase_ != Phase::kIdle; }
  /// The call that goes on next; none while the thread is busy.
  std::optional<CallId> next_call() const;
  std::optional<CallId> running_call() const;

private:
  Actions go_on();
  Actions run_next();
  Actions unload();
  Actions fail_queue(const Failure& failure);
  Actions become_unloaded(Actions first);

  Phase phase_ = Phase::kUnloaded;
  bool has_history_;
  std::deque<CallId> queue_;
  std::optional<Obstacle> obstacle_;
  /// The call that the thread is opening for, is running, or will answer once it has unloaded.
  std::optional<CallId> current_;
  /// The call that has already lost one server while its thread was opening.
  std::optional<CallId> retried_;
};

}  // namespace shim::codex
