#include "codex/config/isolated_home.h"

#include <algorithm>

#include "base/text.h"
#include "codex/config/borrowed_hooks.h"
#include "codex/config/borrowed_limits.h"
#include "codex/config/borrowed_rules.h"
#include "codex/config/config_table.h"
#include "codex/config/settings.h"
#include "codex/config/trust.h"
#include "git/repository.h"
#include "os/files.h"

namespace shim::codex {
namespace {

namespace fs = std::filesystem;

/// The desktop app adds this server to config.toml, and it works only there.
constexpr std::string_view kDesktopServer = "node_repl";

bool same_file(const fs::path& one, const fs::path& other) {
  std::error_code ignored;
  return fs::equivalent(one, other, ignored);
}

/// Whether writing below `path` writes in `folder`. Comparing names is not enough, because a mount
/// or another letter case can give the folder a second name.
bool resolves_into(const fs::path& folder, const fs::path& path) {
  fs::path at = os::real_path(path);
  if (os::path_inside(os::real_path(folder), at)) return true;
  while (at.has_relative_path() && !same_file(at, folder)) at = at.parent_path();
  return at.has_relative_path();
}

/// The `.codex` folders that the main home, whose config is `config`, loads for `cwd`.
std::vector<fs::path> project_folders(const IsolatedHome& home, const json::object& config,
                                      const fs::path& cwd) {
  auto folders = trusted_config_folders(config, cwd);
  // In the user's own folder, `.codex` is the home and not a project's.
  std::erase_if(folders, [&](const fs::path& folder) { return same_file(folder, home.main); });
  return folders;
}

json::object servers_in(const json::object& config) {
  return table_in(config.if_contains(kServersSetting));
}

/// The main home's servers, `borrowed`, with the limits that a project adds to them in
/// `in_project`.
Result<json::object> server_overrides(const IsolatedHome& home, const json::object& borrowed,
                                      const json::object& in_project, const json::object& own) {
  json::object servers;
  for (const auto& server : borrowed) {
    const std::string_view name = server.key();
    if (name == kDesktopServer || home.excludes(name)) continue;
    // Codex merges the two tables, and an override cannot take a key away.
    const auto* twin = own.if_contains(name);
    if (twin != nullptr &&
        (member(*twin, "url") == nullptr) != (member(server.value(), "url") == nullptr)) {
      return Error{cat("The MCP server `", name, "` has a `url` in one of ", home.main.string(),
                       " and ", home.folder.string(), ", and a `command` in the other. Remove it ",
                       "from one config.toml, or pass `--exclude-mcp ", name, "`.")};
    }
    json::value& table = servers[name] = server.value();
    if (const auto* limited = in_project.if_contains(name); limited != nullptr && table.is_object())
      merge_into(table.get_object(), server_limits(*limited));
  }
  return servers;
}

/// Windows's elevated sandbox has one set of accounts for the machine. Two homes that each set it
/// up would keep resetting each other's passwords. Other systems have no such files.
Result<> share_sandbox_accounts(const IsolatedHome& home) {
  for (const auto* name : {".sandbox-secrets/sandbox_users.json", ".sandbox/setup_marker.json"}) {
    std::error_code absent;
    const auto theirs = fs::last_write_time(home.main / name, absent);
    if (absent) continue;
    const auto ours = fs::last_write_time(home.folder / name, absent);
    if (!absent && ours >= theirs) continue;
    const auto content = os::read_file(home.main / name);
    if (!content) return content.error();
    if (auto copied = os::write_private_file(home.folder / name, *content); !copied) return copied;
  }
  return {};
}

}  // namespace

bool IsolatedHome::excludes(std::string_view server) const {
  return std::ranges::count(excluded, lower(server)) > 0;
}

Result<> IsolatedHome::check() const {
  if (resolves_into(main, folder)) {
    return Error{cat("names ", folder.string(), ", which resolves to the main Codex home ",
                     main.string(), " or a folder in it")};
  }
  if (os::path_exists(folder) && !os::is_folder(folder)) {
    return Error{cat("names ", folder.string(), ", which is not a directory")};
  }
  if (same_file(folder / "auth.json", main / "auth.json")) {
    return Error{cat("names ", folder.string(), ", whose auth.json is a link to the main home's. ",
                     "A token refresh would rewrite that: remove the link, and log in there")};
  }
  return {};
}

Result<Installation> IsolatedHome::enter(Installation codex) const {
  if (const auto fit = check(); !fit) {
    return Error{cat("The flag `--isolated-home` ", fit.error().message, ".")};
  }
  if (const auto made = os::make_private_folder(folder); !made) return made.error();
  if (const auto shared = share_sandbox_accounts(*this); !shared) return shared.error();
  codex.command.env["CODEX_HOME"] = folder.string();
  // This variable would put the list of threads back where the user's own Codex looks.
  codex.command.env["CODEX_SQLITE_HOME"] = std::nullopt;
  return codex;
}

Result<IsolatedHome::MainConfig> IsolatedHome::main_config(const fs::path& cwd) const {
  const auto file = read_config_in(main);
  if (!file) return file.error();
  MainConfig config{*file, project_folders(*this, *file, cwd), *file};
  for (const auto& project : config.project_folders) {
    const auto layer = read_config_in(project);
    if (!layer) return layer.error();
    merge_into(config.in_project, *layer);
  }
  return config;
}

Result<> IsolatedHome::check_project_rules(const MainConfig& config, const json::object& projects,
                                           const fs::path& cwd) const {
  for (const auto& project : config.project_folders) {
    const auto rules = restricting_rules(project);
    if (!rules) return rules.error();
    if (rules->empty()) continue;
    auto own = read_config_in(folder);
    if (!own) return own.error();
    (*own)["projects"] = projects;
    if (std::ranges::count(trusted_config_folders(*own, cwd), project) > 0) continue;
    const auto repository = git::find_repository(project);
    const fs::path root = repository ? in_main_worktree(repository->root) : project.parent_path();
    return Error{
        cat("The rules in ", in_main_worktree(rules->begin()->first.parent_path()).string(),
            " restrict commands in this project, but Codex applies them only if the ",
            "isolated home trusts the project, as your main home does. Add these lines to ",
            (folder / "config.toml").string(), ":\n[projects.", to_json(json::value(root.string())),
            "]\ntrust_level = \"trusted\"")};
  }
  return {};
}

Result<json::object> IsolatedHome::overrides(const fs::path& cwd) const {
  const auto borrowed = main_config(cwd);
  if (!borrowed) return borrowed.error();
  const auto own = read_config_in(folder);
  if (!own) return own.error();

  std::vector hook_folders{main};
  for (const auto& project : borrowed->project_folders)
    hook_folders.push_back(in_main_worktree(project));
  auto hooks = borrowed_hooks(hook_folders, borrowed->file, *own);
  if (!hooks) return hooks.error();

  json::object table = borrowed_limits(borrowed->in_project, *own);
  if (!hooks->empty()) table["hooks"] = std::move(*hooks);
  for (const auto* name : {"model", kEffortSetting, "windows"}) {
    if (const auto* value = borrowed->file.if_contains(name)) table[name] = *value;
  }
  auto all = server_overrides(*this, servers_in(borrowed->file), servers_in(borrowed->in_project),
                              servers_in(*own));
  if (!all) return all.error();
  if (!all->empty()) table[kServersSetting] = std::move(*all);
  return table;
}

Result<json::object> IsolatedHome::servers() const {
  const auto upper = overrides();
  if (!upper) return upper.error();
  auto config = read_config_in(folder);
  if (!config) return config.error();
  merge_into(*config, *upper);
  json::object all = servers_in(*config);
  for (auto& server : all) {
    if (excludes(server.key()) && server.value().is_object())
      server.value().get_object()["enabled"] = false;
  }
  return all;
}

}  // namespace shim::codex
