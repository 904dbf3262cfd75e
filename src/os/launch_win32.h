#pragma once

#include <array>

#include "os/child.h"
#include "os/handle_win32.h"

namespace shim::os {

/// A Job Object whose processes end when its handle closes, and so when we end, however we do.
/// `limits` are further JOB_OBJECT_LIMIT flags.
Result<Handle> make_job(DWORD limits = 0);

/// Starts `command`, in `job`, with `streams` as its input, output and error output. It inherits no
/// other handle. `flags` are CreateProcess's.
Result<Handle> launch(const Command& command, const std::array<HANDLE, 3>& streams, HANDLE job,
                      DWORD flags);

/// Gives a process a hidden console, so that no window opens and our Ctrl-C does not reach it.
inline constexpr DWORD kOwnConsole = CREATE_NO_WINDOW;

int exit_code_of(HANDLE process);

}  // namespace shim::os
