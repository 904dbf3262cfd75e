#include "codex/config/isolated_home.h"

#include <algorithm>

#include "base/text.h"
#include "codex/config/borrowed_limits.h"
#include "codex/config/config_table.h"
#include "codex/config/settings.h"
#include "codex/config/trust.h"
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

Result<json::object> config_of(const fs::path& home) {
  const auto path = home / "config.toml";
  return os::path_exists(path) ? read_toml_file(path) : json::object();
}

json::object servers_in(const json::object& config) {
  return table_in(config.if_contains(kServersSetting));
}

Result<json::object> server_overrides(const IsolatedHome& home, const json::object& borrowed,
                                      const json::object& own) {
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
    servers[name] = server.value();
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

Result<json::object> IsolatedHome::main_config(const fs::path& cwd) const {
  auto config = config_of(main);
  if (!config || trust_level(table_in(config->if_contains("projects")), cwd) != "trusted")
    return config;
  auto folders = project_config_folders(cwd);
  // A project's config ends at the root of its repository.
  const auto root = std::ranges::find_if(
      folders, [](const fs::path& at) { return os::path_exists(at.parent_path() / ".git"); });
  folders.erase(root == folders.end() ? folders.begin() + (folders.empty() ? 0 : 1) : root + 1,
                folders.end());
  for (auto at = folders.rbegin(); at != folders.rend(); ++at) {
    const auto project = config_of(*at);
    if (!project) return project.error();
    merge_into(*config, *project);
  }
  return config;
}

Result<json::object> IsolatedHome::overrides(const fs::path& cwd) const {
  const auto borrowed = config_of(main);
  if (!borrowed) return borrowed.error();
  const auto own = config_of(folder);
  if (!own) return own.error();

  const auto restricting = main_config(cwd);
  if (!restricting) return restricting.error();
  auto hooks = borrowed_hooks(main, *borrowed);
  if (!hooks) return hooks.error();

  json::object table = borrowed_limits(*restricting, *own);
  if (!hooks->empty()) table["hooks"] = std::move(*hooks);
  for (const auto* name : {"model", kEffortSetting, "windows"}) {
    if (const auto* value = borrowed->if_contains(name)) table[name] = *value;
  }
  auto all = server_overrides(*this, servers_in(*borrowed), servers_in(*own));
  if (!all) return all.error();
  if (!all->empty()) table[kServersSetting] = std::move(*all);
  return table;
}

Result<json::object> IsolatedHome::servers() const {
  const auto upper = overrides();
  if (!upper) return upper.error();
  auto config = config_of(folder);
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
