#pragma once

#include <string>
#include <vector>

#include "codex/call/observer.h"

namespace shim::tools::review {

/// What Codex did on the way to its answer, its sub-agents included.
struct Activity {
  static constexpr std::size_t kMostListedCalls = 200;

  struct McpCall {
    std::string server;
    std::string tool;
    bool failed = false;
  };

  std::int64_t commands = 0;
  std::int64_t subagent_events = 0;
  std::vector<McpCall> mcp_calls;
  /// The warnings that the review tools add to those of the outcome.
  std::vector<std::string> warnings;

  void add(const protocol::Notification& event);
  bool any() const { return commands > 0 || subagent_events > 0 || !mcp_calls.empty(); }
};

}  // namespace shim::tools::review
