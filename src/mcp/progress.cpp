#include "mcp/progress.h"

namespace shim::mcp {

ProgressPacer::ProgressPacer(Scheduler& scheduler, Send send)
    : scheduler_(scheduler), send_(std::move(send)) {
  repeat_later();
}

void ProgressPacer::report(std::string message) {
  if (message == message_) return;
  message_ = std::move(message);
  fresh_ = true;
  if (!pause_.pending()) emit();
}

void ProgressPacer::emit() {
  fresh_ = false;
  send_(message_);
  pause_ = scheduler_.after(1s, [this] {
    if (fresh_) emit();
  });
  repeat_later();
}

void ProgressPacer::repeat_later() {
  repeat_ = scheduler_.after(10s, [this] { emit(); });
}

}  // namespace shim::mcp
