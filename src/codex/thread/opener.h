#pragma once

#include <functional>

#include "base/lifetime.h"
#include "base/poll.h"
#include "codex/call/request.h"
#include "codex/sandbox/plan.h"
#include "codex/server/connection.h"
#include "codex/thread/last_config.h"
#include "codex/thread/mcp_servers.h"
#include "codex/thread/store.h"

namespace shim::codex {

/// Gets a thread loaded: it reads Codex's config, has a ThreadPlan made, sends what the plan says,
/// and stores the record. Destroying it abandons the work.
///
/// If no config file has changed, a new thread starts on a plan from the last config while the
/// present one is read. The thread goes no further until the two prove equal.
class ThreadOpener {
public:
  struct Context {
    Scheduler& scheduler;
    Connection& connection;
    AppServer& server;
    ThreadStore& store;
    const ThreadDefaults& defaults;
    McpServers& mcp_servers;
    LastConfig& last_config;
    /// Says that a new thread in this directory will probably be able to write.
    std::function<void(const std::filesystem::path& cwd)> on_writable;
    /// Takes the id of a new thread, as soon as it has one.
    std::function<void(const std::string& id)> on_id;
    /// It may destroy the opener. After a failure, the thread may still be loaded.
    std::function<void(OrFailure<OpenThread>)> done;
    /// Called in place of `done` if the thread started on an outdated config, and must start anew.
    std::function<void()> on_outdated;
  };

  /// No handler is called from inside the constructor.
  ThreadOpener(Context context, const TurnRequest& request);

  void on_notification(const protocol::Notification& notification);

private:
  void find_directory(const OldThread& thread);
  void read_config(const std::filesystem::path& cwd);
  void plan_and_load(const std::filesystem::path& cwd, const std::string& stamp,
                     const OrFailure<CodexConfig>& config);
  void confirm(const OrFailure<CodexConfig>& config);
  OrFailure<> make_plan(const std::filesystem::path& cwd, const CodexConfig& config);
  Result<json::object> resumed_provider(const json::object& config);
  OrFailure<> check_login(const json::object& config) const;
  OrFailure<> add_config(const CodexConfig& config);
  void load();
  void load(const protocol::ThreadStartParams& params);
  void after_start();
  void load(const protocol::ThreadResumeParams& params);
  void resume(const protocol::ThreadResumeParams& params);
  void take_second_step();
  void check_and_record();
  void check_windows_sandbox();
  void wait_for_mcp_servers();
  void finish(OrFailure<OpenThread> result);

  Context context_;
  std::variant<NewThread, OldThread> asked_;
  bool with_goals_;
  /// The effort and the model for a goal, whose own request can carry neither.
  std::optional<std::string> effort_;
  std::optional<std::string> model_;
  /// Whether the thread's overrides choose a Windows sandbox, which app-server cannot report on.
  bool overrides_windows_ = false;
  StoredThread stored_;
  SandboxContext sandbox_;
  ThreadPlan plan_;
  /// The answers that the plan was made from, until Codex has given them again.
  std::optional<json::array> assumed_;
  bool outdated_ = false;
  std::optional<OrFailure<>> started_;
  OpenThread thread_;
  Pending step_;
  Poll other_writer_;
  Poll mcp_wait_;
  Timer confirmation_;
  Lifetime lifetime_;
};

}  // namespace shim::codex
