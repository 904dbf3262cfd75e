#include "codex/thread/state.h"

#include <utility>

namespace shim::codex {
namespace {

using Action = ThreadState::Action;
using Actions = ThreadState::Actions;

Actions operator+(Actions first, const Actions& then) {
  first.insert(first.end(), then.begin(), then.end());
  return first;
}

}  // namespace

std::optional<ThreadState::CallId> ThreadState::next_call() const {
  return busy() || queue_.empty() ? std::nullopt : std::optional(queue_.front());
}

std::optional<ThreadState::CallId> ThreadState::running_call() const {
  return phase_ == Phase::kRunning ? current_ : std::nullopt;
}

Actions ThreadState::on_call(CallId call) {
  const bool behind_another = phase_ == Phase::kRunning || !queue_.empty();
  queue_.push_back(call);
  return behind_another ? Actions{{Action::kAnnounceWait, call}} : go_on();
}

Actions ThreadState::go_on() {
  if (busy()) return {};
  obstacle_.reset();
  if (!queue_.empty()) return {{Action::kPrepare}};
  if (phase_ == Phase::kUnloaded) return {{Action::kRest}, {Action::kForget}};
  // Nobody can reply to a thread that has had no turn.
  return has_history_ ? Actions{{Action::kRest}} : unload();
}

Actions ThreadState::on_retry() { return obstacle_ ? go_on() : Actions{}; }

Actions ThreadState::on_prepared(std::optional<Obstacle> obstacle) {
  if (!next_call()) return {};
  if (obstacle == Obstacle::kSettings) return unload();
  obstacle_ = obstacle;
  if (obstacle) return {};
  if (phase_ == Phase::kIdle) return run_next();
  phase_ = Phase::kOpening;
  current_ = queue_.front();
  return {{Action::kOpen, *current_}};
}

Actions ThreadState::run_next() {
  phase_ = Phase::kRunning;
  current_ = queue_.front();
  queue_.pop_front();
  return {{Action::kRun, *current_}};
}

Actions ThreadState::on_opened() {
  if (phase_ != Phase::kOpening) return {};
  phase_ = Phase::kIdle;
  // The call runs at once. A new thread would not survive a restart of Codex, and two processes
  // could hand an old one back and forth for ever.
  return current_ ? run_next() : go_on();
}

Actions ThreadState::on_open_failed(const Failure& failure, bool has_id) {
  if (phase_ != Phase::kOpening) return {};
  Actions actions;
  if (const auto call = std::exchange(current_, std::nullopt)) {
    queue_.pop_front();
    actions.push_back({Action::kFail, *call, failure});
  }
  return has_id ? actions + unload() : become_unloaded(actions);
}

Actions ThreadState::on_open_outdated(bool has_id) {
  if (phase_ != Phase::kOpening) return {};
  current_.reset();
  return has_id ? unload() : become_unloaded({});
}

Actions ThreadState::on_call_over(CallId call, CallEnd end) {
  has_history_ = has_history_ || end.reached_codex;
  const Actions answer{{Action::kAnswer, call}};
  if (call != running_call()) {
    if (call == current_) current_.reset();
    const bool was_next = call == next_call();
    std::erase(queue_, call);
    return was_next ? answer + go_on() : answer;
  }
  // The caller is answered once the commands that it stopped are gone.
  if (end.must_unload) return unload();
  current_.reset();
  phase_ = Phase::kIdle;
  if (end.wanted_elsewhere) return answer + on_wanted_elsewhere();
  // The next call lines up for a slot behind the other threads.
  return queue_.empty() ? answer + go_on() : answer + Actions{{Action::kRest}} + go_on();
}

Actions ThreadState::unload() {
  phase_ = Phase::kUnloading;
  obstacle_.reset();
  return {{Action::kUnload}};
}

Actions ThreadState::on_expired() {
  return phase_ == Phase::kIdle && queue_.empty() ? unload() : Actions{};
}

Actions ThreadState::on_wanted_elsewhere() {
  return phase_ == Phase::kIdle ? Actions{{Action::kLeaveNote}} + unload() : Actions{};
}

Actions ThreadState::on_closed() {
  if (const auto call = running_call()) {
    return {
        {Action::kFail, *call, {ErrorCode::kCodexExited, "Codex closed the thread in mid-turn."}}};
  }
  return phase_ == Phase::kIdle ? unload() : Actions{};
}

Actions ThreadState::on_unloaded() {
  return phase_ == Phase::kUnloading ? become_unloaded({}) : Actions{};
}

Actions ThreadState::become_unloaded(Actions first) {
  phase_ = Phase::kUnloaded;
  obstacle_.reset();
  first.push_back({Action::kForget});
  if (const auto call = std::exchange(current_, std::nullopt)) {
    first.push_back({Action::kAnswer, *call});
  }
  first.push_back({queue_.empty() ? Action::kRest : Action::kPrepare});
  return first;
}

Actions ThreadState::on_server_exit(const Failure& failure) {
  // A thread that was not loaded here keeps its place in line for the lock.
  if (phase_ == Phase::kUnloaded) return on_retry();
  if (phase_ == Phase::kUnloading || !current_) return become_unloaded({});
  const CallId call = *std::exchange(current_, std::nullopt);
  if (phase_ == Phase::kOpening) {
    // Nothing of a call has run while its thread opens, so it gets one more try.
    if (std::exchange(retried_, call) != call) return become_unloaded({});
    queue_.pop_front();
  }
  return become_unloaded({{Action::kFail, call, failure}});
}

Actions ThreadState::on_server_missing(const Failure& failure) {
  return obstacle_ == Obstacle::kServer ? fail_queue(failure) : Actions{};
}

Actions ThreadState::on_shut_down(const Failure& failure) {
  // A running call fails when the server has gone, and its commands with it.
  return fail_queue(failure);
}

Actions ThreadState::fail_queue(const Failure& failure) {
  if (queue_.empty()) return {};
  Actions actions;
  for (const CallId call : std::exchange(queue_, {}))
    actions.push_back({Action::kFail, call, failure});
  if (phase_ == Phase::kOpening) current_.reset();
  return actions + go_on();
}

}  // namespace shim::codex
