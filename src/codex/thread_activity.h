#pragma once

#include <map>
#include <set>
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
  /// Those, and the sub-agents of `own_thread` that are in a turn.
  std::vector<std::string> under_way(std::string_view own_thread) const;
  const std::vector<std::string>& notices() const { return notices_; }

private:
  /// By thread and item, since sub-agents run commands too.
  std::map<std::pair<std::string, std::string>, std::string> commands_;
  std::set<std::string> in_turn_;
  std::vector<std::string> notices_;
};

/// The sub-agents that a notification shows to have been spawned.
std::vector<std::string> subagents_in(const protocol::Notification& notification);

}  // namespace shim::codex
