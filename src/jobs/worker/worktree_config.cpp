#include "jobs/worker/worktree_config.h"

#include <string_view>
#include <utility>

#include "codex/config/config_table.h"
#include "codex/config/settings.h"
#include "os/files.h"

namespace shim::jobs {
namespace {

namespace fs = std::filesystem;

/// The entries of a table by path that lie in the project, under the same paths in the worktree.
json::object moved_entries(const json::object& by_path, const fs::path& project,
                           const fs::path& worktree) {
  json::object moved;
  for (const auto& entry : by_path) {
    const std::string_view key = entry.key();
    if (!key.starts_with('~') && !fs::path(key).is_absolute()) continue;
    const auto inside = os::path_inside(project, os::real_path(os::resolve_path(key)));
    if (!inside || entry.value().is_null()) continue;
    moved[os::normal_path(worktree, *inside).string()] = entry.value();
  }
  return moved;
}

}  // namespace

json::object worktree_overrides(const json::object& config, const fs::path& project,
                                const fs::path& worktree) {
  json::object overrides;
  if (auto trust =
          moved_entries(codex::table_in(config.if_contains("projects")), project, worktree);
      !trust.empty()) {
    overrides["projects"] = std::move(trust);
  }
  json::object profiles;
  for (const auto& profile : codex::table_in(config.if_contains(codex::kProfilesSetting))) {
    auto files =
        moved_entries(codex::table_in(member(profile.value(), "filesystem")), project, worktree);
    if (!files.empty()) profiles[profile.key()].emplace_object()["filesystem"] = std::move(files);
  }
  if (!profiles.empty()) overrides[codex::kProfilesSetting] = std::move(profiles);
  return overrides;
}

}  // namespace shim::jobs
