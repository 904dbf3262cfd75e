#pragma once

#include <deque>
#include <map>
#include <memory>

#include "base/poll.h"
#include "codex/thread/loaded_thread.h"
#include "codex/thread/lock.h"
#include "codex/thread/opener.h"
#include "codex/thread/router.h"
#include "codex/thread/slots.h"
#include "codex/thread/state.h"
#include "codex/thread/unloader.h"

namespace shim::codex {

/// What the sessions of one runner share.
struct SessionContext {
  Scheduler& scheduler;
  Connection& connection;
  Router& router;
  ThreadDefaults defaults;
  ThreadStore store;
  /// A session has come to rest, or given up its slot. The runner looks later, not from inside
  /// this.
  std::function<void()> changed;
  Wakes wakes;
  TurnSlots slots;
  McpServers::Names late_mcp_servers;
  LastConfig last_config{defaults.home};
};

/// One thread and the calls that wait for it. It tells its ThreadState what happens, and carries
/// out what that decides.
class ThreadSession : public ThreadListener {
public:
  /// `thread_id` is empty for a thread that the first call will start.
  ThreadSession(SessionContext& context, std::string thread_id);
  ThreadSession(const ThreadSession&) = delete;
  ThreadSession& operator=(const ThreadSession&) = delete;
  ~ThreadSession() override;

  void enqueue(std::shared_ptr<Call> call);
  /// Tries again to start the next call, if something was in its way.
  void retry() { apply(state_.on_retry()); }
  /// Another process has asked for a thread's lock, or has released one.
  void on_wake() { lock_wait_.wake(); }
  /// Unloads the thread, if it is idle.
  void expire() { apply(state_.on_expired()); }
  /// Unloads the thread if it is idle and another process waits for it.
  void hand_over_if_wanted();
  void on_server_exit(const Failure& failure) { apply(state_.on_server_exit(failure)); }
  void on_server_missing(const Failure& failure) { apply(state_.on_server_missing(failure)); }
  void shut_down(const Failure& failure) { apply(state_.on_shut_down(failure)); }

  const std::string& thread_id() const override { return id_; }
  bool adopt(const std::string& subagent_id) override;
  void on_notification(const protocol::Notification& notification) override;
  void on_request(protocol::ServerRequest request, rpc::Reply reply) override;
  void on_undecodable(std::string_view method, const Failure& failure) override;
  void on_refused(std::string_view method) override;

  /// Whether app-server is working for this thread: on a request, a turn, a command or a sub-agent.
  bool uses_server() const;
  /// Whether the thread is opening, running a turn or unloading.
  bool busy() const { return state_.busy(); }
  /// Whether an unload would end MCP servers whose tools the thread has used.
  bool has_mcp_state() const { return loaded_ && !loaded_->mcp_servers.used().empty(); }
  /// Leaves word for the thread's next call of the background work that is about to be stopped.
  void leave_note() const;
  /// Since when the thread has been loaded with no call and no command.
  std::optional<Instant> idle_since() const;
  /// Whether the session has neither a loaded thread nor a call, and so can be destroyed.
  bool finished() const { return state_.phase() == Phase::kUnloaded && calls_.empty(); }

private:
  using Phase = ThreadState::Phase;
  using CallId = ThreadState::CallId;

  void apply(const ThreadState::Actions& actions);
  void carry_out(const ThreadState::Action& action);
  void prepare();
  std::optional<ThreadState::Obstacle> find_obstacle(Call& call);
  void wait_for_lock(Call& call);
  void on_started();
  void open(const std::shared_ptr<Call>& call);
  void on_opened(OrFailure<OpenThread> thread);
  void run(Call& call);
  void on_call_over(CallId id, bool must_unload);
  void rest();
  void unload();
  void forget();
  void set_id(std::string thread_id);
  Call* running_call() const;

  SessionContext& context_;
  std::string id_;
  ThreadState state_;
  std::deque<ThreadState::Action> actions_;
  std::map<CallId, std::shared_ptr<Call>> calls_;
  CallId last_call_id_ = 0;
  ThreadLock lock_;
  Poll lock_wait_;
  /// Pending while the session counts as starting.
  Timer starting_;
  std::optional<LoadedThread> loaded_;
  std::optional<ThreadOpener> opener_;
  std::optional<ThreadUnloader> unloader_;
  Instant last_active_;
  /// What has happened since the last call, for the next one to report.
  Remarks unreported_;
};

}  // namespace shim::codex
