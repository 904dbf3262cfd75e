#pragma once

#include <functional>
#include <string>

#include "base/scheduler.h"

namespace shim::mcp {

/// Paces a call's progress messages: at most one a second, and never a silence long enough for a
/// client's idle timer.
class ProgressPacer {
public:
  using Send = std::function<void(const std::string& message)>;

  ProgressPacer(Scheduler& scheduler, Send send);

  /// Sends `message` now, or when the pace allows if nothing newer has come by then.
  void report(std::string message);

private:
  void emit();
  void repeat_later();

  Scheduler& scheduler_;
  Send send_;
  std::string message_ = "Waiting to start";
  bool fresh_ = false;
  Timer pause_;
  Timer repeat_;
};

}  // namespace shim::mcp
