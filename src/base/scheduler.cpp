#include "base/scheduler.h"

#include <utility>

namespace shim {

struct Timer::Entry {
  Queue* queue = nullptr;
  Queue::iterator place;
  std::function<void()> action;

  /// Leaves the queue before the action can run or die, since either may touch other timers.
  static std::function<void()> take(std::shared_ptr<Entry> entry) {
    entry->queue->erase(entry->place);
    auto taken = std::move(entry->action);
    entry.reset();
    return taken;
  }
};

Timer& Timer::operator=(Timer&& other) noexcept {
  const Timer replaced(std::exchange(entry_, std::move(other.entry_)));
  return *this;
}

void Timer::cancel() {
  if (auto entry = entry_.lock()) Entry::take(std::move(entry));
}

Scheduler::~Scheduler() {
  while (!queue_.empty()) Timer::Entry::take(queue_.begin()->second);
}

Timer Scheduler::after(Duration delay, std::function<void()> action) {
  auto entry = std::make_shared<Timer::Entry>();
  entry->queue = &queue_;
  entry->action = std::move(action);
  entry->place = queue_.emplace(now() + delay, entry);
  return Timer(entry);
}

std::optional<Instant> Scheduler::next_due() const {
  if (queue_.empty()) return std::nullopt;
  return queue_.begin()->first;
}

bool Scheduler::run_one_due(Instant limit) {
  if (queue_.empty() || queue_.begin()->first > limit) return false;
  const auto action = Timer::Entry::take(queue_.begin()->second);
  action();
  return true;
}

}  // namespace shim
