#pragma once

#include <memory>

#include "codex/runner/turn_runner.h"
#include "mcp/call.h"
#include "os/event_loop.h"
#include "tools/review/requests.h"

namespace shim::tools::review {

/// What the three tools share.
struct Context {
  os::EventLoop& loop;
  codex::TurnRunner& runner;
};

/// Makes the checks that need Codex or git, runs the turn, and finishes the call. The request must
/// have a timeout, which covers the checks too.
void consult(const std::shared_ptr<Context>& context, const mcp::CallPtr& call, Request request);

}  // namespace shim::tools::review
