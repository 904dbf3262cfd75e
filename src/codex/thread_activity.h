#pragma once

#include <map>
#include <string>
#include <vector>

#include "codex/protocol.h"

namespace shim::codex {

/// What goes on in a loaded thread across its turns: commands outlive the turn that started them,
/// and an MCP server that failed to start stays missing.
class ThreadActivity {
public:
  void observe(const protocol::Notification& notification);

  bool has_commands() const { return !commands_.empty(); }
  std::vector<std::string> commands() const;
  const std::vector<std::string>& notices() const { return notices_; }

private:
  /// By thread and item, since sub-agents run commands too.
  std::map<std::pair<std::string, std::string>, std::string> commands_;
  std::vector<std::string> notices_;
};

/// The sub-agents that a notification shows to have been spawned.
std::vector<std::string> subagents_in(const protocol::Notification& notification);

}  // namespace shim::codex
