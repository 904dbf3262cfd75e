#include "codex/thread_defaults.h"

#include "codex/config_table.h"
#include "os/files.h"

namespace shim::codex {

Result<json::object> ThreadDefaults::overrides(const json::object& own, json::object servers,
                                               const std::filesystem::path& directory) const {
  // A table sent with a thread replaces the same table from app-server's own `-c` flags.
  json::object upper = settings.config;
  merge_into(upper, own);
  merge_into(servers, table_in(upper.if_contains(kServersSetting)));
  auto table = ambient_config ? ambient_config(servers) : json::object();
  if (!table) return table;
  merge_into(*table, upper);

  // Codex would start at its own directory, which is the root.
  merge_into(servers, table_in(table->if_contains(kServersSetting)));
  for (const auto& [name, server] : servers) {
    const auto folder = string_member(server, "cwd");
    if (!folder || std::filesystem::path(*folder).has_root_directory()) continue;
    json::object anchored;
    anchored[kServersSetting].emplace_object()[name].emplace_object()["cwd"] =
        os::resolve_path(*folder, directory).string();
    merge_into(*table, anchored);
  }
  return table;
}

}  // namespace shim::codex
