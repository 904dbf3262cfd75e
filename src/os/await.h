#pragma once

#include <optional>
#include <utility>

#include "os/event_loop.h"

namespace shim::os {

/// Calls `begin` with a callback, runs the loop until that is called, and gives its argument.
/// No callback of the loop may use this.
template <class T, class Begin>
T await(EventLoop& loop, Begin begin) {
  std::optional<T> answer;
  begin([&answer](T given) { answer.emplace(std::move(given)); });
  loop.run_until([&answer] { return answer.has_value(); });
  return std::move(answer).value();
}

}  // namespace shim::os
