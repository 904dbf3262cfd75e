// `thread/start` with a writable sandbox marks an unlisted project as trusted in the user's
// config.toml, and loads the project's own config. In such a project a thread starts read-only,
// and gets its sandbox in a second step, which does neither.

#include "codex/config/config_table.h"
#include "codex/sandbox/plan.h"
#include "codex/sandbox/policy.h"
#include "codex/sandbox/restrictions.h"

namespace shim::codex {
namespace {

using protocol::SandboxMode;

/// The mode that the settings or config.toml name. It is unset if neither does.
std::optional<SandboxMode> named_mode(const Settings& own, const SandboxContext& context) {
  const bool own_choice = own.sandbox || own.config.contains(kPermissionsSetting);
  return own_choice ? own.sandbox : context.config.sandbox_mode;
}

/// The mode that these settings should give, before any restriction.
SandboxMode expected_mode(const Settings& own, const SandboxContext& context) {
  if (const auto mode = named_mode(own, context)) return *mode;
  if (const auto profile = context.profile(own.config))
    return context.mode_of(own.config, *profile);
  return context.project_is_listed ? SandboxMode::kWorkspaceWrite : SandboxMode::kReadOnly;
}

/// Where Codex's default cannot be left as it is, this names it as a mode, within the ceiling.
Settings with_default_named(Settings own, const SandboxContext& context) {
  const Requirements& requirements = context.requirements;
  if (context.default_is_read_only && !own.sandbox && !own.config.contains(kPermissionsSetting))
    own.sandbox = SandboxMode::kReadOnly;
  // Codex's default can write in any listed project, even in one that only the main home lists.
  const bool borrows = !context.borrowed_limits.none() ||
                       (context.project_is_untrusted && !context.project_is_listed);
  if (!requirements.limits_sandbox() && !context.ceiling && !borrows) return own;
  const auto above_ceiling = [&](const SandboxMode& mode) {
    return context.ceiling && is_wider(mode, *context.ceiling);
  };
  const SandboxMode mode = expected_mode(own, context);
  if (const auto profile = context.profile(own.config); profile && !named_mode(own, context)) {
    if (mode_of_profile(*profile)) {
      // A built-in profile ignores the settings that widen `workspace-write`.
      merge_into(own.config, overrides_for(policy_for(mode, {}, context.cwd)));
    } else if (context.ceiling != SandboxMode::kReadOnly && !above_ceiling(mode) &&
               (requirements.lists_profiles() || requirements.allows(mode))) {
      // Under a read-only ceiling even a profile that writes nothing goes, as it may have a
      // network.
      return own;
    }
  }
  own.sandbox = above_ceiling(mode) ? context.ceiling : mode;
  return own;
}

bool would_ask_about_every_command(const Settings& own, const SandboxContext& context) {
  const auto& policy = own.approval ? own.approval : context.config.approval_policy;
  return policy ? asks_about_every_command(*policy) : context.project_is_untrusted;
}

/// Whether a policy, on top of the denials of the first step, can say all that the profile says.
bool policy_suffices(const ReadLimits& limits, const std::filesystem::path& cwd) {
  return limits.reads_the_rest && !limits.has_exceptions && limits.reads(cwd.string());
}

void drop_unreadable_roots(protocol::SandboxPolicy& policy, const ReadLimits& limits) {
  auto* workspace = std::get_if<protocol::SandboxPolicy::WorkspaceWrite>(&policy.value);
  if (workspace == nullptr || !workspace->writable_roots) return;
  std::erase_if(*workspace->writable_roots, [&](const auto& root) { return !limits.reads(root); });
}

/// Makes a plan that starts with `kept` take two steps, unless one writes no trust.
OrFailure<> add_second_step(ThreadPlan& plan, const Settings& own, const RestrictedSandbox& kept,
                            const SandboxContext& context) {
  auto& start = std::get<protocol::ThreadStartParams>(plan.load);
  const Requirements& requirements = context.requirements;
  auto mode = requirements.lists_profiles() ? std::nullopt : named_mode(own, context);
  if (mode) mode = requirements.widest_up_to(*mode);
  const auto profile =
      mode && kept.limits.none() ? std::nullopt : context.profile(kept.settings.config);
  if (context.project_is_listed || mode == SandboxMode::kReadOnly) return {};
  if (!mode && profile.value_or(":read-only") == ":read-only") {
    // Codex trusts some folders that we cannot match with its list, but none if that is empty.
    const bool lists_projects =
        !table_in(context.config.projects).empty() || own.config.contains("projects");
    if (!requirements.lists_profiles() && !lists_projects) start.sandbox = SandboxMode::kReadOnly;
    return {};
  }

  plan.profile = profile;
  auto& second_step = plan.second_step.emplace();
  if (!requirements.allows_profile(":read-only")) {
    // Nor does a start that names no directory write trust.
    second_step.cwd = std::exchange(start.cwd, std::nullopt);
    second_step.permissions = profile;
  } else if (requirements.lists_profiles()) {
    plan.overrides[kPermissionsSetting] = ":read-only";
    second_step.permissions = profile;
  } else if (!mode || !policy_suffices(kept.limits, context.cwd)) {
    start.sandbox = SandboxMode::kReadOnly;
    second_step.permissions = profile;
  } else {
    // Older releases find no profile of ours in the second step, but a policy there keeps the
    // denials of the first.
    auto policy = context.policy(*mode, own.config);
    if (!policy) return policy.error();
    drop_unreadable_roots(*policy, kept.limits);
    plan.limits.policy = second_step.sandbox_policy = std::move(*policy);
    if (kept.limits.none()) {
      start.sandbox = SandboxMode::kReadOnly;
    } else {
      plan.overrides[kProfilesSetting].as_object()[kOurProfile] =
          kept.limits.profile_for({protocol::SandboxPolicy::ReadOnly{}});
    }
  }
  return {};
}

}  // namespace

OrFailure<ThreadPlan> plan_start(const NewThread& asked, const SandboxContext& context) {
  Settings own = with_default_named(asked.settings, context);
  ThreadPlan plan;
  if (context.ceiling && own.sandbox != SandboxMode::kReadOnly &&
      would_ask_about_every_command(own, context)) {
    own.sandbox = SandboxMode::kReadOnly;
    plan.warnings.emplace_back(kUntrustedUnderCeiling);
  }
  plan.wanted_mode = own.sandbox;
  plan.expects_writes = expected_mode(own, context) != SandboxMode::kReadOnly;
  plan.sealed = context.must_seal(own.sandbox);
  const auto kept = restrict_sandbox(own, plan.sealed, context);
  if (!kept) return kept.error();
  const auto approvals = restrict_approvals({own.approval}, plan.sealed, context, plan.warnings);
  if (!approvals) return approvals.error();

  protocol::ThreadStartParams params;
  params.cwd = asked.cwd.string();
  params.model = own.model;
  params.sandbox = kept->settings.sandbox;
  params.approval_policy = approvals->policy;
  params.approvals_reviewer = approvals->reviewer;
  params.base_instructions = asked.base_instructions;
  params.developer_instructions = asked.developer_instructions;
  plan.load = std::move(params);
  plan.overrides = kept->settings.config;
  plan.limits = {.mode = own.sandbox ? own.sandbox : context.ceiling,
                 .approval = approvals->policy,
                 .user_approves = approvals->reviewer.has_value()};
  const auto* network = find_setting(own.config, "sandbox_workspace_write.network_access");
  plan.wants_network =
      own.sandbox == SandboxMode::kWorkspaceWrite && network != nullptr && *network == true;
  plan.record = ThreadPlan::NewRecord{plan.overrides, asked.base_instructions,
                                      asked.developer_instructions, own.profile_name};
  if (const auto added = add_second_step(plan, own, *kept, context); !added) return added.error();
  // A ceiling must check a trusted project's config before Codex loads that.
  plan.may_start_early =
      !context.ceiling &&
      (context.project_is_listed ||
       std::get<protocol::ThreadStartParams>(plan.load).sandbox == SandboxMode::kReadOnly);
  return plan;
}

}  // namespace shim::codex
