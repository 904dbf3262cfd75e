#include "codex/read_limits.h"

#include <algorithm>

#include "codex/config_table.h"
#include "codex/permission_rules.h"

namespace shim::codex {
namespace {

bool denies(const json::value& access) { return access == "deny" || access == "none"; }

json::object without_writes(const json::object& entries, bool only_denials) {
  json::object kept;
  for (const auto& [path, access] : entries) {
    if (access.is_object()) {
      auto below = without_writes(access.get_object(), only_denials);
      if (!below.empty()) kept[path] = std::move(below);
    } else if (denies(access)) {
      kept[path] = access;
    } else if (access.is_string() && !only_denials) {
      kept[path] = "read";
    }
  }
  return kept;
}

}  // namespace

ReadLimits ReadLimits::of(const json::object& profiles, std::string_view name) {
  auto lineage = lineage_of(profiles, name);
  std::ranges::reverse(lineage);
  json::object files;
  for (const auto each : lineage) {
    const auto* profile = profiles.if_contains(each);
    if (profile != nullptr) merge_into(files, table_in(member(*profile, "filesystem")));
  }
  const auto* root = files.if_contains(":root");
  const bool open =
      root != nullptr ? root->is_string() && !denies(*root) : !profiles.contains(lineage.front());
  ReadLimits limits{open, without_writes(files, open)};
  // It says how deep the patterns among them reach.
  const auto* depth = files.if_contains("glob_scan_max_depth");
  if (!limits.none() && depth != nullptr && depth->is_number())
    limits.entries["glob_scan_max_depth"] = *depth;
  return limits;
}

json::object ReadLimits::profile_for(const protocol::SandboxPolicy& policy) const {
  const auto* workspace = std::get_if<protocol::SandboxPolicy::WorkspaceWrite>(&policy.value);
  json::object profile;
  json::object files = entries;
  if (reads_the_rest) profile["extends"] = ":read-only";
  if (workspace != nullptr) {
    const auto allow = [](json::value& slot) {
      json::value& access = slot.is_object() ? slot.get_object()["."] : slot;
      if (!denies(access)) access = "write";
    };
    allow(files[":workspace_roots"]);
    for (const auto& root : workspace->writable_roots.value_or(std::vector<std::string>()))
      allow(files[root]);
    if (!workspace->exclude_slash_tmp.value_or(false)) allow(files[":slash_tmp"]);
    if (!workspace->exclude_tmpdir_env_var.value_or(false)) allow(files[":tmpdir"]);
    if (workspace->network_access.value_or(false))
      profile["network"].emplace_object()["enabled"] = true;
  }
  profile["filesystem"] = std::move(files);
  return profile;
}

}  // namespace shim::codex
