#include "codex/config/trust.h"

#include <algorithm>

#include "base/codec.h"
#include "base/text.h"
#include "codex/config/config_table.h"
#include "git/repository.h"
#include "os/files.h"
#include "os/platform.h"

namespace shim::codex {
namespace {

namespace fs = std::filesystem;

std::optional<std::string> listed_level(const json::object& projects, const fs::path& folder) {
  const auto* entry = projects.if_contains(folder.string());
  if (entry == nullptr) return std::nullopt;
  return std::optional<std::string>(string_member(*entry, "trust_level"));
}

/// Whether the first of `folders` that is listed, in any spelling that Codex takes, is trusted.
bool first_listed_is_trusted(const json::object& projects, const std::vector<fs::path>& folders) {
  for (const auto& folder : folders) {
    const fs::path real = os::real_path(folder);
    for (const fs::path& name : {real, os::kIsWindows ? fs::path(lower(real.string())) : folder}) {
      if (const auto level = listed_level(projects, name)) return level == "trusted";
    }
  }
  return false;
}

/// The nearest folder that has one of the config's root markers, or else `cwd` itself.
fs::path project_root(const json::object& config, const fs::path& cwd) {
  const auto* setting = config.if_contains("project_root_markers");
  const auto markers =
      decode_as<std::vector<std::string>>(setting != nullptr ? *setting : json::array{".git"});
  for (auto at = cwd; markers && at.has_relative_path(); at = at.parent_path()) {
    const auto is_there = [&](const std::string& name) { return os::path_exists(at / name); };
    if (std::ranges::any_of(*markers, is_there)) return at;
  }
  return cwd;
}

}  // namespace

std::optional<std::string> trust_level(const json::object& projects, const fs::path& cwd) {
  if (auto level = listed_level(projects, cwd)) return level;
  for (auto folder = cwd; folder.has_relative_path(); folder = folder.parent_path()) {
    if (!os::path_exists(folder / ".git")) continue;
    // Codex traces a worktree, and skips an empty `.git`. Not knowing is the safe answer.
    return os::path_exists(folder / ".git" / "HEAD") ? listed_level(projects, folder)
                                                     : std::nullopt;
  }
  return std::nullopt;
}

fs::path in_main_worktree(const fs::path& path) {
  const auto repository = git::find_repository(path);
  if (!repository || repository->common_dir() == repository->git_dir) return path;
  const auto inside = os::path_inside(repository->root, os::real_path(path));
  return inside ? os::normal_path(repository->common_dir().parent_path(), *inside) : path;
}

std::vector<fs::path> trusted_config_folders(const json::object& config, const fs::path& cwd) {
  const json::object projects = table_in(config.if_contains("projects"));
  const fs::path root = project_root(config, cwd);
  const auto repository = git::find_repository(cwd);
  const fs::path main_root = repository ? in_main_worktree(repository->root) : root;
  std::vector<fs::path> folders;
  for (const auto& folder : project_config_folders(cwd)) {
    const fs::path above = folder.parent_path();
    if (os::is_folder(folder) && first_listed_is_trusted(projects, {above, root, main_root}))
      folders.insert(folders.begin(), folder);
    if (above == root) break;
  }
  return folders;
}

}  // namespace shim::codex
