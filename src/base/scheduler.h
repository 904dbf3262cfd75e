#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <memory>
#include <optional>

namespace shim {

using namespace std::chrono_literals;
using Duration = std::chrono::milliseconds;
using Instant = std::chrono::steady_clock::time_point;

/// A pending call. Destroying or reassigning it cancels the call.
class [[nodiscard]] Timer {
public:
  Timer() = default;
  Timer(Timer&& other) noexcept = default;
  Timer& operator=(Timer&& other) noexcept;
  ~Timer() { cancel(); }

  void cancel();
  bool pending() const { return !entry_.expired(); }

private:
  friend class Scheduler;
  struct Entry;
  using Queue = std::multimap<Instant, std::shared_ptr<Entry>>;

  explicit Timer(std::weak_ptr<Entry> entry) : entry_(std::move(entry)) {}

  std::weak_ptr<Entry> entry_;
};

/// The clock and timers of one thread. The event loop drives it with real time, tests with
/// their own.
class Scheduler {
public:
  Scheduler() = default;
  Scheduler(const Scheduler&) = delete;
  Scheduler& operator=(const Scheduler&) = delete;
  virtual ~Scheduler();

  virtual Instant now() const = 0;

  /// Calls `action` once after `delay`, never from inside this call. Equal times keep their order.
  Timer after(Duration delay, std::function<void()> action);

protected:
  std::optional<Instant> next_due() const;

  /// Runs the earliest timer if it is due by `limit`, and says whether it did.
  bool run_one_due(Instant limit);

private:
  Timer::Queue queue_;
};

}  // namespace shim
