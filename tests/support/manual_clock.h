#pragma once

#include <algorithm>

#include "base/scheduler.h"

namespace shim::test {

/// A scheduler whose time moves only when a test moves it.
class ManualClock : public Scheduler {
public:
  Instant now() const override { return now_; }

  /// Runs each timer that falls due within `span`, at its own time.
  void advance(Duration span = 0ms) {
    const Instant end = now_ + span;
    for (auto due = next_due(); due && *due <= end; due = next_due()) {
      now_ = std::max(now_, *due);
      run_one_due(now_);
    }
    now_ = end;
  }

  bool has_timers() const { return next_due().has_value(); }

private:
  Instant now_;
};

}  // namespace shim::test
