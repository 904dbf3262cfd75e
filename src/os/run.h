#pragma once

#include "os/child.h"

namespace shim::os {

struct Finished {
  ExitStatus status;
  std::string output;
  std::string error_output;
};

/// Runs `command` with no input, and the event loop until it ends; so no callback may use this.
/// A command that outlasts `limit` is killed.
Result<Finished> run_to_end(EventLoop& loop, const Command& command, Duration limit);

}  // namespace shim::os
