#include "codex/config/borrowed_limits.h"

#include <algorithm>

#include "base/text.h"
#include "codex/config/config_table.h"

namespace shim::codex {
namespace {

/// The settings at or below `table` that turn something off, or that make a tool always ask.
json::object strictest_settings(const json::object& table) {
  json::object found;
  for (const auto& [name, value] : table) {
    if (value == false || (name.ends_with("approval_mode") && value == "prompt")) {
      found[name] = value;
    } else if (auto below = strictest_settings(table_in(&value)); !below.empty()) {
      found[name] = std::move(below);
    }
  }
  return found;
}

/// Sets `name` in `out` to the main home's value, unless the own one comes earlier in `order`.
void take_narrower(json::object& out, std::string_view name, const json::object& main,
                   const json::object& own, std::initializer_list<json::value> order) {
  const auto* theirs = main.if_contains(name);
  const auto* ours = own.if_contains(name);
  if (theirs == nullptr) return;
  const bool keep_own =
      ours != nullptr && std::ranges::find(order, *ours) < std::ranges::find(order, *theirs);
  out[name] = keep_own ? *ours : *theirs;
}

json::object environment_policy(const json::object& main, const json::object& own) {
  json::object policy = main;
  take_narrower(policy, "inherit", main, own, {"none", "core", "all"});
  take_narrower(policy, "ignore_default_excludes", main, own, {false, true});
  if (auto* excluded = policy.if_contains("exclude"); excluded != nullptr && excluded->is_array()) {
    for (const auto& pattern : array_in(own.if_contains("exclude")))
      excluded->get_array().push_back(pattern);
  }
  return policy;
}

/// Whether a search that is limited to `domains` may read `domain`, which includes its subdomains.
bool covers(const json::array& domains, const json::value& domain) {
  const auto dotted = [](const json::value& name) {
    return name.is_string() ? cat(".", lower(name.get_string())) : to_json(name);
  };
  return std::ranges::any_of(
      domains, [&](const auto& listed) { return dotted(domain).ends_with(dotted(listed)); });
}

/// The overrides that limit web search to the domains that both homes allow.
json::object search_domains(const json::object& main, const json::object& own) {
  constexpr const char* kSetting = "tools.web_search.allowed_domains";
  const json::array theirs = array_in(find_setting(main, kSetting));
  const json::array ours = array_in(find_setting(own, kSetting));
  if (theirs.empty()) return {};
  json::array both;
  for (const auto& domain : theirs) {
    if (ours.empty() || covers(ours, domain)) both.push_back(domain);
  }
  for (const auto& domain : ours) {
    if (covers(theirs, domain) && !covers(both, domain)) both.push_back(domain);
  }
  // An empty list would be no limit at all.
  return both.empty() ? json::object{{"web_search", "disabled"}} : nested({{kSetting, both}});
}

/// Both homes find the skills in the project and in the user's own folder.
json::object disabled_skills(const json::object& main, const json::object& own) {
  constexpr const char* kSetting = "skills.config";
  const json::array ours = array_in(find_setting(own, kSetting));
  json::array skills = ours;
  for (const auto& skill : array_in(find_setting(main, kSetting))) {
    if (const auto* enabled = member(skill, "enabled"); enabled != nullptr && *enabled == false)
      skills.push_back(skill);
  }
  return skills == ours ? json::object() : nested({{kSetting, skills}});
}

}  // namespace

json::object borrowed_limits(const json::object& main, const json::object& own) {
  json::object switches;
  for (const char* name : {"allow_login_shell", "analytics", "apps", "features", "feedback",
                           "plugins", "sandbox_workspace_write.network_access", "tools"}) {
    if (const auto* value = find_setting(main, name)) switches[name] = *value;
  }
  json::object limits = nested(strictest_settings(switches));
  // The default is "cached".
  if (const auto* search = main.if_contains("web_search");
      search != nullptr && (*search == "disabled" || *search == "cached")) {
    take_narrower(limits, "web_search", main, own, {"disabled", "cached"});
  }
  merge_into(limits, search_domains(main, own));
  merge_into(limits, disabled_skills(main, own));
  for (const char* name : {"sandbox_workspace_write.exclude_slash_tmp",
                           "sandbox_workspace_write.exclude_tmpdir_env_var"}) {
    if (const auto* value = find_setting(main, name); value != nullptr && *value == true)
      merge_into(limits, nested({{name, true}}));
  }
  json::object untrusted;
  for (const auto& [folder, project] : table_in(main.if_contains("projects"))) {
    if (string_member(project, "trust_level") == "untrusted") untrusted[folder] = project;
  }
  if (!untrusted.empty()) limits["projects"] = std::move(untrusted);
  constexpr const char* kEnvironment = "shell_environment_policy";
  if (main.contains(kEnvironment)) {
    limits[kEnvironment] = environment_policy(table_in(main.if_contains(kEnvironment)),
                                              table_in(own.if_contains(kEnvironment)));
  }
  return limits;
}

json::object server_limits(const json::value& server) {
  json::object limits = strictest_settings(table_in(&server));
  for (const char* name : {"enabled_tools", "disabled_tools"}) {
    if (const auto* tools = member(server, name)) limits[name] = *tools;
  }
  return limits;
}

}  // namespace shim::codex
