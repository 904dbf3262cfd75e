#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "codex/protocol.h"

namespace shim::codex {

/// What goes on in a loaded thread across its turns: commands and sub-agents outlive the turn that
/// started them.
class ThreadActivity {
public:
  void observe(const protocol::Notification& notification);

  bool has_commands() const { return !commands_.empty(); }
  std::vector<std::string> commands() const;
  /// The running commands, and the sub-agents of `own_thread` that are in a turn.
  std::vector<std::string> background_work(std::string_view own_thread) const;
  /// The item ids of a thread's commands that began with no process, as approved ones do.
  std::set<std::string> never_seen_running(std::string_view thread_id) const;
  void forget_command(const std::string& thread_id, const std::string& item_id);

  /// Whether `count` only gives the thread's last count again, as Codex does when a request fails.
  bool repeats(const protocol::ThreadTokenUsageUpdatedNotification& count) const;

private:
  struct Command {
    std::string text;
    bool has_process = false;
  };

  /// The running commands by thread id and item id, since sub-agents run commands too.
  std::map<std::pair<std::string, std::string>, Command> commands_;
  std::map<std::string, std::int64_t> total_tokens_;
  std::set<std::string> in_turn_;
};

}  // namespace shim::codex
