#include "codex/config/ceiling.h"

#include <algorithm>
#include <array>

#include "base/scrub.h"
#include "base/text.h"
#include "codex/config/config_table.h"
#include "os/files.h"

namespace shim::codex {
namespace {

using protocol::SandboxMode;

/// Settings that change only how the model thinks and answers. A provider can only be chosen here,
/// not defined.
constexpr std::array<std::string_view, 15> kHarmless{"compact_prompt",
                                                     "developer_instructions",
                                                     "hide_agent_reasoning",
                                                     "instructions",
                                                     "model_auto_compact_token_limit",
                                                     "model_context_window",
                                                     "model_provider",
                                                     "model_reasoning_effort",
                                                     "model_reasoning_summary",
                                                     "model_verbosity",
                                                     "personality",
                                                     "plan_mode_reasoning_effort",
                                                     "review_model",
                                                     "service_tier",
                                                     "tool_output_token_limit"};

bool is_harmless(std::string_view name) { return std::ranges::count(kHarmless, name) > 0; }

}  // namespace

SandboxMode Ceiling::mode_in(const std::filesystem::path& cwd) const {
  const auto real = os::real_path(cwd);
  // Codex's sandbox protects these folders, because their files start programs outside it. It does
  // not protect them from a thread that runs inside one.
  const auto is_protected = [](const std::filesystem::path& name) {
    const std::string plain = lower(name.string());
    return plain == ".git" || plain == ".codex" || plain == ".agents";
  };
  const auto holds = [&](const std::filesystem::path& root) {
    const auto below = os::path_inside(root, real);
    return below && std::none_of(below->begin(), below->end(), is_protected);
  };
  return std::ranges::any_of(roots, holds) ? mode : SandboxMode(SandboxMode::kReadOnly);
}

OrFailure<> Ceiling::check_project_config(const std::filesystem::path& cwd) const {
  if (mode == SandboxMode::kReadOnly) return {};
  for (const auto& folder : project_config_folders(os::real_path(cwd))) {
    const auto above = folder.parent_path().parent_path();
    if (mode_in(above) == SandboxMode::kReadOnly || os::list_folder(folder).empty()) continue;
    return Failure{ErrorCode::kPolicy,
                   cat("This server runs with `--max-sandbox workspace-write`, and a thread could "
                       "have written ",
                       quote(folder.string(), 1000),
                       ", whose settings can start programs. Work in a directory above it, or "
                       "start the server in that project.")};
  }
  return {};
}

OrFailure<> Ceiling::check(const Settings& asked, const std::filesystem::path& cwd) const {
  const auto refuse = [this](const auto&... why) {
    return Failure{ErrorCode::kPolicy, cat("This server runs with `--max-sandbox ", mode.text(),
                                           "`, so ", why..., ".")};
  };
  if (asked.sandbox && asked.sandbox != SandboxMode::kReadOnly) {
    if (asked.sandbox->value != mode.value)
      return refuse("a call cannot have `", asked.sandbox->text(), "`");
    if (mode_in(cwd) == SandboxMode::kReadOnly) {
      return refuse("a thread cannot write in ", quote(cwd.string(), 1000),
                    ". It can write in the server's directory and under a `--root`, outside their "
                    "`.git`, `.codex` and `.agents` folders");
    }
  }
  if (find_setting(asked.config, "sandbox_workspace_write.network_access") != nullptr) {
    return refuse("a call cannot choose whether it has the network");
  }
  for (const auto& setting : asked.config) {
    if (is_harmless(setting.key())) continue;
    return refuse("a call or its profile cannot set `", quote(setting.key(), 80),
                  "`. It can set `model`, `", join(kHarmless, "`, `"), "`");
  }
  return {};
}

json::object without_widening(const json::object& overrides) {
  json::object kept;
  for (const auto& [name, value] : overrides) {
    // The environment policy only hides variables, and a plan holds the sandbox's own settings
    // against the ceiling.
    if (is_harmless(name) || name == "shell_environment_policy" || name == kProfilesSetting ||
        name == kPermissionsSetting || name == kWorkspaceSetting) {
      kept[name] = value;
    }
  }
  // A variable such as LD_PRELOAD would reach the program that sets up the sandbox.
  if (auto* policy = kept.if_contains("shell_environment_policy");
      policy != nullptr && policy->is_object()) {
    policy->get_object().erase("set");
  }
  return kept;
}

}  // namespace shim::codex
