#pragma once

#include <sys/types.h>

#include <array>

#include "os/child.h"

namespace shim::os {

/// Starts `command` in a new session, with `streams` as its input, output and error output.
/// It inherits no other descriptor.
Result<pid_t> launch(const Command& command, const std::array<int, 3>& streams);

}  // namespace shim::os
