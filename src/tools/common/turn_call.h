#pragma once

#include "codex/turn_runner.h"
#include "mcp/call.h"

namespace shim::tools {

/// Runs a turn for a call: the call's progress follows the turn, and its cancellation stops it.
/// The observer's `on_outcome` finishes the call.
void run_for_call(codex::TurnRunner& runner, const mcp::CallPtr& call, codex::TurnRequest request,
                  codex::TurnObserver observer);

}  // namespace shim::tools
