#include "diagnostics/doctor/settings.h"

#include "base/codec.h"
#include "base/text.h"
#include "codex/config/config_table.h"
#include "codex/config/trust.h"

namespace shim::diagnostics {
namespace {

std::string plain_text(const json::value& value) {
  return value.is_string() ? std::string(value.get_string()) : to_json(value);
}

template <class Value>
Diagnosis diagnose_setting(std::string name, const std::optional<Value>& from_flags,
                           const std::optional<Value>& from_config, std::string_view otherwise) {
  if (!from_flags && !from_config) return Diagnosis::ok(std::move(name), std::string(otherwise));
  return Diagnosis::ok(std::move(name),
                       cat(plain_text(encoded(from_flags ? *from_flags : *from_config)),
                           from_flags ? " (from the flags)" : " (from Codex's config)"));
}

Diagnosis diagnose_policy(const codex::Requirements& policy) {
  std::vector<std::string> limits;
  const auto add_list = [&](std::string_view label, const auto& list) {
    if (!list) return;
    std::vector<std::string> words;
    for (const auto& one : *list) words.push_back(plain_text(encoded(one)));
    limits.push_back(cat(label, ": ", join(words, ", ")));
  };
  const auto add_table = [&](std::string_view label, const auto& table, bool wanted) {
    if (!table) return;
    std::vector<std::string> words;
    for (const auto& entry : *table) {
      if (entry.second == wanted) words.push_back(entry.first);
    }
    if (!words.empty()) limits.push_back(cat(label, ": ", join(words, ", ")));
  };
  add_list("allowed sandboxes", policy.allowed_sandbox_modes);
  add_table("allowed permission profiles", policy.allowed_permission_profiles, true);
  add_list("allowed approval policies", policy.allowed_approval_policies);
  add_list("allowed approval reviewers", policy.allowed_approvals_reviewers);
  add_table("features forced on", policy.feature_requirements, true);
  add_table("features forced off", policy.feature_requirements, false);
  return Diagnosis::ok("policy", limits.empty()
                                     ? "no administrator limits the sandbox, approvals or features"
                                     : join(limits, "\n"));
}

}  // namespace

Diagnoses diagnose_settings(const DoctorOptions& options, const codex::CodexConfig& found) {
  const protocol::Config& config = found.settings;
  const codex::Requirements& policy = found.requirements;
  const auto trust = codex::trust_level(codex::table_in(config.projects), options.directory);
  const codex::Settings& flags = options.defaults;
  auto profile = config.default_permissions;
  auto mode = config.sandbox_mode;
  if (const auto* own = flags.config.if_contains(codex::kPermissionsSetting);
      own && own->is_string()) {
    profile.emplace(own->get_string());
    mode.reset();
  }
  const std::string sandbox =
      profile ? cat("the permission profile ", *profile)
      : trust ? cat("workspace-write (Codex's default in this ", *trust, " project)")
              : "read-only (Codex's default)";
  const char* approval = trust == "untrusted" ? "untrusted (Codex's default in this project)"
                                              : "on-request (Codex's default)";
  Diagnosis sandbox_line = diagnose_setting("sandbox", flags.sandbox, mode, sandbox);
  Diagnosis approval_line =
      diagnose_setting("approval-policy", flags.approval, config.approval_policy, approval);
  if (options.ceiling) {
    if (approval_line.detail.starts_with("untrusted")) {
      sandbox_line.detail = "read-only (an `untrusted` approval policy under --max-sandbox)";
    } else if (!flags.sandbox && mode == protocol::SandboxMode::kDangerFullAccess) {
      sandbox_line.detail = "workspace-write (lowered by --max-sandbox)";
    } else if (!flags.sandbox && profile) {
      sandbox_line.detail += ", as far as --max-sandbox allows";
    }
    approval_line.detail = "never (under --max-sandbox)";
  }
  constexpr std::string_view kWithinPolicy = ", as far as the policy allows";
  if (policy.limits_sandbox()) sandbox_line.detail += kWithinPolicy;
  if (policy.allowed_approval_policies) approval_line.detail += kWithinPolicy;
  return {diagnose_policy(policy),
          diagnose_setting("model", flags.model, config.model, "Codex's default"),
          std::move(sandbox_line), std::move(approval_line)};
}

}  // namespace shim::diagnostics
