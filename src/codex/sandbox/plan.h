#pragma once

#include <variant>

#include "codex/sandbox/context.h"
#include "codex/sandbox/thread_spec.h"

// Which sandbox to ask Codex for, and which to accept. These functions do no I/O.
namespace shim::codex {

/// How to get a thread loaded with the right settings.
struct ThreadPlan {
  /// The widest that Codex's answer may be. What is unset is not checked.
  struct Limits {
    std::optional<protocol::SandboxMode> mode;
    std::optional<protocol::SandboxPolicy> policy;
    std::optional<protocol::AskForApproval> approval;
    /// Whether approvals must go to the user, and not to Codex's automatic reviewer.
    bool user_approves = false;
  };

  /// What a new record holds besides the settings that Codex reports.
  struct NewRecord {
    json::object config;
    std::optional<std::string> base_instructions;
    std::optional<std::string> developer_instructions;
    std::optional<std::string> config_profile;
  };

  /// The request that loads the thread, less its `config`.
  std::variant<protocol::ThreadStartParams, protocol::ThreadResumeParams> load;
  /// The thread's own overrides of config.toml, for that request.
  json::object overrides;
  /// Gives a thread that was loaded read-only its real sandbox. Its thread id is still empty.
  std::optional<protocol::ThreadSettingsUpdateParams> second_step;
  /// The permission profile that the thread is to end up with, if the plan names one.
  std::optional<std::string> profile;
  Limits limits;
  /// The mode and the network that the caller or the record asked for. A thread that gets less has
  /// a warning.
  std::optional<protocol::SandboxMode> wanted_mode;
  bool wants_network = false;
  bool sealed = false;
  /// Whether a new thread will probably be able to write. Only Codex's answer is certain.
  bool expects_writes = false;
  /// Whether the start would write no trust even if an administrator's settings had just changed.
  bool may_start_early = false;
  /// The record to write, or the one that already holds. A thread may have neither.
  std::variant<std::monostate, NewRecord, ThreadRecord> record;
  std::optional<std::string> lost_directory;
  std::vector<std::string> warnings;
};

/// `asked` must already include the launch flags' settings.
OrFailure<ThreadPlan> plan_start(const NewThread& asked, const SandboxContext& context);

/// What we have stored about a thread.
struct StoredThread {
  std::optional<ThreadRecord> record;
  /// Why there is a record that cannot be read.
  std::optional<std::string> unreadable;
};

/// `context` is for the thread's directory or, if that is gone, for an empty one. `effort` is for
/// work whose request cannot carry one.
OrFailure<ThreadPlan> plan_resume(const OldThread& asked, const StoredThread& stored,
                                  SandboxContext context,
                                  const std::optional<std::string>& effort = std::nullopt);

/// Completes the thread that Codex gave for `plan`. It fails if that is wider than the plan allows.
OrFailure<OpenThread> accept(OpenThread thread, ThreadPlan plan, const SandboxContext& context);

/// The refusal to resume a thread whose permission profile has changed.
Failure wider_profile(std::string_view name);

}  // namespace shim::codex
