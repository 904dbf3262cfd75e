#pragma once

#include "codex/config/thread_defaults.h"
#include "codex/messages/failure.h"
#include "codex/sandbox/permission_rules.h"
#include "codex/sandbox/read_limits.h"
#include "codex/sandbox/requirements.h"

namespace shim::codex {

/// The name of the permission profile that we define when a mode cannot say enough.
inline constexpr const char* kOurProfile = "mcp-shim";

/// The folders, there or not, that may hold settings, rules and hooks for a thread in `cwd`.
std::vector<std::filesystem::path> config_folders(const std::filesystem::path& home,
                                                  const std::filesystem::path& cwd);

/// All that decides a thread's sandbox, apart from the request. Only `gather` looks at the disk.
/// In the other functions, `own` is the thread's own overrides of config.toml.
struct SandboxContext {
  /// The thread's directory.
  std::filesystem::path cwd;
  /// Codex's config for that directory.
  protocol::Config config;
  Requirements requirements;
  /// Whether the call has nobody to ask for an approval.
  bool unattended = false;
  /// The overrides that the launch flags make. In an isolated home they include what the main home
  /// keeps `workspace-write` from writing.
  json::object launch_config;
  /// Whether config.toml already says that the project is trusted, or that it is not.
  bool project_is_listed = false;
  /// Whether the user distrusts the project, in this home or in the main one.
  bool project_is_untrusted = false;
  /// Whether the user has rules, which may let a command run outside the sandbox.
  bool has_rules = false;
  /// Whether the user has a hook that may approve a request, with no person asked.
  bool has_approval_hooks = false;
  /// A folder of ours that no command needs to read. Codex lets no rule lift a sandbox that denies
  /// some read, and has no other switch for that. Unset where the sandbox cannot deny reads.
  std::optional<std::string> folder_to_deny;
  /// Where jobs keep copies of a project's files, less the thread's own worktree. A sandbox that
  /// hides any file must hide these too.
  std::vector<std::string> job_copies;
  /// In an isolated home, what the main home's permission profile hides.
  ReadLimits borrowed_limits;
  /// In an isolated home, whether the main home's config makes `read-only` the default sandbox.
  bool default_is_read_only = false;
  /// The widest mode that `--max-sandbox` allows in this directory.
  std::optional<protocol::SandboxMode> ceiling;

  /// Fills in all that follows `unattended`.
  OrFailure<> gather(const ThreadDefaults& defaults);

  /// Whether nothing may take a command out of the sandbox of a thread that asks for this mode, not
  /// even the user's rules.
  bool must_seal(const std::optional<protocol::SandboxMode>& mode) const;

  /// The permission profile that is in effect when no sandbox mode is named.
  std::optional<std::string> profile(const json::object& own) const;

  /// What the permission profile `name` says.
  PermissionRules rules(const json::object& own, std::string_view name) const;

  /// The narrowest mode that writes as widely as that profile.
  protocol::SandboxMode mode_of(const json::object& own, std::string_view name) const;

  /// What that profile hides.
  ReadLimits read_limits(const json::object& own, const std::optional<std::string>& name) const;

  /// The policy that Codex makes of `mode`.
  OrFailure<protocol::SandboxPolicy> policy(const protocol::SandboxMode& mode,
                                            const json::object& own) const;
};

}  // namespace shim::codex
