#pragma once

#include "os/event_loop.h"

namespace shim::test {

inline void run_for(os::EventLoop& loop, Duration span) {
  loop.run_until([] { return false; }, span);
}

/// Runs the loop until `holds`, and says whether it did within `limit`. It asks only at each
/// `interval`, because a condition may be costly and the loop may have thousands of callbacks.
inline bool poll_until(os::EventLoop& loop, const std::function<bool()>& holds, Duration limit,
                       Duration interval) {
  for (const Instant end = loop.now() + limit; !holds(); run_for(loop, interval)) {
    if (loop.now() > end) return false;
  }
  return true;
}

}  // namespace shim::test
