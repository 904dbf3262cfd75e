#pragma once

#include <map>
#include <set>

#include "codex/call/call.h"
#include "codex/server/connection.h"
#include "codex/thread/activity.h"
#include "codex/thread/mcp_servers.h"
#include "codex/thread/store.h"

namespace shim::codex {

/// What we know of a thread from the request that loads it until it has unloaded: its settings,
/// its sub-agents, and what they all have running.
class LoadedThread {
public:
  /// `on_quiet` is called whenever the last running command ends.
  LoadedThread(Scheduler& scheduler, Connection& connection, const ThreadStore& store,
               McpServers servers, std::function<void()> on_quiet)
      : mcp_servers(std::move(servers)),
        scheduler_(scheduler),
        connection_(connection),
        store_(store),
        on_quiet_(std::move(on_quiet)) {}

  void on_opened(OpenThread thread) {
    restarted_servers_ = thread.settings.used_servers;
    thread_ = std::move(thread);
  }

  /// Takes a notification of the thread or of a sub-agent. `call` is the running call, if any.
  void observe(const protocol::Notification& notification, Call* call);

  /// Whether `request` can run with the settings that the thread was loaded with.
  bool suits(const TurnRequest& request) const;

  void begin(Call& call, AppServer& server);

  /// Tells the call what is still running, and keeps the model and effort that it chose. False
  /// means that they may be why it failed, and that the thread must load anew to shed them.
  bool finish(Call& call);

  const ThreadActivity& activity() const { return activity_; }

  std::set<std::string> subagents;
  McpServers mcp_servers;

private:
  void reconcile_commands(const std::string& thread_id);
  void set_name(std::string name);
  void track_server_state(Call& call);
  bool restore_settings(Call& call);

  Scheduler& scheduler_;
  Connection& connection_;
  const ThreadStore& store_;
  std::function<void()> on_quiet_;
  /// The thread's settings; unset until it has passed its checks.
  std::optional<OpenThread> thread_;
  ThreadActivity activity_;
  /// The MCP servers that were used before this load, until a call has been told of them.
  std::vector<std::string> restarted_servers_;
  /// Codex's warnings from before the first turn, which belong to that turn's call.
  std::vector<protocol::Notification> early_warnings_;
  std::map<std::string, Pending> listings_;
  Timer naming_;
};

}  // namespace shim::codex
