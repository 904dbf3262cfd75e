#include "codex/sandbox/context.h"

#include <algorithm>

#include "base/codec.h"
#include "base/text.h"
#include "codex/config/borrowed_limits.h"
#include "codex/config/config_table.h"
#include "codex/config/installation.h"
#include "codex/config/trust.h"
#include "codex/sandbox/policy.h"
#include "os/files.h"
#include "os/platform.h"

namespace shim::codex {
namespace {

using protocol::SandboxMode;

bool names_approval_hook(const std::filesystem::path& home, const std::filesystem::path& cwd) {
  for (const auto& folder : config_folders(home, cwd)) {
    for (const char* name : {"hooks.json", "config.toml"}) {
      const auto text = os::read_file(folder / name);
      if (text && contains(*text, "PermissionRequest")) return true;
    }
  }
  return false;
}

bool has_command_rules(const std::filesystem::path& home, const std::filesystem::path& cwd) {
  for (const auto& folder : config_folders(home, cwd)) {
    for (const auto& file : os::list_folder(folder / "rules")) {
      const auto text = os::read_file(file);
      if (text && contains(*text, "prefix_rule")) return true;
    }
  }
  return false;
}

/// The paths that make up all of `folder` but `kept`, which may lie anywhere.
std::vector<std::string> all_but(const std::filesystem::path& folder,
                                 const std::filesystem::path& kept) {
  const auto way = os::path_inside(folder, kept);
  if (!way) return {folder.string()};
  std::vector<std::string> paths;
  // A worktree is worktrees/ID/tree.
  auto at = folder;
  for (auto step = way->begin(); step != way->end() && std::distance(way->begin(), step) < 3;
       at /= *step++) {
    for (const auto& entry : os::list_folder(at)) {
      if (entry.filename() != *step && os::is_folder(entry)) paths.push_back(entry.string());
    }
  }
  return paths;
}

json::object profiles_in(const SandboxContext& context, const json::object& own) {
  json::object all = table_in(context.config.permissions);
  for (const auto* layer : {&context.launch_config, &own}) {
    merge_into(all, table_in(layer->if_contains(kProfilesSetting)));
  }
  return all;
}

bool grants_write(const json::value& access) {
  if (!access.is_object()) return access == "write";
  return std::ranges::any_of(access.get_object(),
                             [](const auto& entry) { return grants_write(entry.value()); });
}

/// Adds the restrictions of the main home, whose config is `main`, to an isolated home's context.
void borrow(SandboxContext& context, const json::object& main) {
  const json::object limits = borrowed_limits(main, {});
  if (trust_level(table_in(limits.if_contains("projects")), context.cwd))
    context.project_is_untrusted = true;
  json::object launch;
  if (const auto* table = limits.if_contains(kWorkspaceSetting)) launch[kWorkspaceSetting] = *table;
  merge_into(launch, context.launch_config);

  // The system's config may define the profile, and a launch flag may choose it.
  const auto* name = launch.if_contains(kPermissionsSetting);
  if (name == nullptr) name = main.if_contains(kPermissionsSetting);
  if (name != nullptr && name->is_string()) {
    context.borrowed_limits = context.read_limits(main, std::string(name->get_string()));
    context.default_is_read_only =
        context.mode_of(main, name->get_string()) == SandboxMode::kReadOnly;
  }
  if (const auto* mode = main.if_contains(kSandboxSetting); mode != nullptr && *mode == "read-only")
    context.default_is_read_only = true;
  context.launch_config = std::move(launch);
}

}  // namespace

std::vector<std::filesystem::path> config_folders(const std::filesystem::path& home,
                                                  const std::filesystem::path& cwd) {
  auto folders = project_config_folders(cwd);
  folders.insert(folders.end(), {home, "/etc/codex"});
  return folders;
}

OrFailure<> SandboxContext::gather(const ThreadDefaults& defaults) {
  launch_config = defaults.settings.config;
  const auto trust = trust_level(table_in(config.projects), cwd);
  project_is_listed = trust.has_value();
  project_is_untrusted = trust == "untrusted";
  has_rules = has_command_rules(defaults.home, cwd);
  has_approval_hooks =
      names_approval_hook(defaults.home, cwd) ||
      (defaults.isolated_home && names_approval_hook(defaults.isolated_home->main, cwd));
  // Of Windows's sandboxes, only the elevated one can deny a read.
  if (has_rules && (!os::kIsWindows ||
                    string_member(config.windows.value_or(nullptr), "sandbox") == "elevated")) {
    // Codex's sandbox cannot hide a path that leads through a link.
    folder_to_deny = os::real_path(state_folder(defaults.home) / "threads").string();
  }
  job_copies = all_but(os::real_path(state_folder(defaults.home) / "jobs"), os::real_path(cwd));
  if (defaults.ceiling) ceiling = defaults.ceiling->mode_in(cwd);
  // Codex also loads the config of a trusted project's linked worktree, which is not listed itself.
  bool loads_project_config =
      trust == "trusted" ||
      (defaults.ceiling &&
       !trusted_config_folders({{"projects", table_in(config.projects)}}, cwd).empty());
  if (const auto& isolated = defaults.isolated_home) {
    const auto main = isolated->main_config(cwd);
    if (!main) return Failure{ErrorCode::kBadArguments, main.error().message};
    const auto kept = isolated->check_project_rules(*main, table_in(config.projects), cwd);
    if (!kept) return Failure{ErrorCode::kPolicy, kept.error().message};
    borrow(*this, main->in_project);
    if (!main->project_folders.empty()) loads_project_config = true;
  }
  if (defaults.ceiling && loads_project_config) return defaults.ceiling->check_project_config(cwd);
  return {};
}

bool SandboxContext::must_seal(const std::optional<SandboxMode>& mode) const {
  if (ceiling) return true;
  if (!unattended || !mode) return false;
  // Where the listed default is a profile that someone has defined, a call that can write gets it.
  const bool gets_default = requirements.lists_profiles() && !mode_of_profile(profile({}).value());
  return mode == SandboxMode::kReadOnly ||
         (!gets_default && requirements.widest_up_to(*mode) == SandboxMode::kReadOnly);
}

std::optional<std::string> SandboxContext::profile(const json::object& own) const {
  auto chosen = config.default_permissions;
  for (const auto* layer : {&launch_config, &own}) {
    if (const auto* name = layer->if_contains(kPermissionsSetting)) {
      chosen = name->is_string() ? std::string(name->get_string()) : to_json(*name);
    }
  }
  if (!requirements.lists_profiles() || (chosen && requirements.allows_profile(*chosen)))
    return chosen;
  return requirements.fallback_profile();
}

ReadLimits SandboxContext::read_limits(const json::object& own,
                                       const std::optional<std::string>& name) const {
  return name ? ReadLimits::of(profiles_in(*this, own), *name, cwd) : ReadLimits{.cwd = cwd};
}

PermissionRules SandboxContext::rules(const json::object& own, std::string_view name) const {
  return rules_of(profiles_in(*this, own), name);
}

SandboxMode SandboxContext::mode_of(const json::object& own, std::string_view name) const {
  if (const auto builtin = mode_of_profile(name)) return *builtin;
  const json::value files = filesystem_of(profiles_in(*this, own), name);
  if (string_member(files, ":root") == "write" || string_member(files, "/") == "write")
    return SandboxMode::kDangerFullAccess;
  return grants_write(files) ? SandboxMode::kWorkspaceWrite : SandboxMode::kReadOnly;
}

OrFailure<protocol::SandboxPolicy> SandboxContext::policy(const protocol::SandboxMode& mode,
                                                          const json::object& own) const {
  json::value table =
      encoded(config.sandbox_workspace_write.value_or(protocol::SandboxWorkspaceWrite{}));
  for (const auto* layer : {&launch_config, &own})
    merge_into(table.get_object(), table_in(layer->if_contains(kWorkspaceSetting)));
  const auto merged = decode_as<protocol::SandboxWorkspaceWrite>(table);
  if (merged) return policy_for(mode, *merged, cwd);
  return Failure{ErrorCode::kBadArguments,
                 cat("The setting `sandbox_workspace_write` is wrong: ", merged.error().message)};
}

}  // namespace shim::codex
