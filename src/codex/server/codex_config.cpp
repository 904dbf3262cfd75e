#include "codex/server/codex_config.h"

#include "codex/config/config_table.h"
#include "codex/sandbox/policy.h"
#include "os/files.h"

namespace shim::codex {

OrFailure<json::object> CodexConfig::for_thread(const ThreadDefaults& defaults,
                                                const std::filesystem::path& cwd,
                                                const json::object& own) const {
  const auto overrides = defaults.overrides(own, table_in(settings.mcp_servers), cwd);
  if (!overrides) return Failure{ErrorCode::kBadArguments, overrides.error().message};
  json::object all = table;
  merge_into(all, *overrides);
  const Settings& flags = defaults.settings;
  if (flags.model) all["model"] = *flags.model;
  if (flags.sandbox) all[kSandboxSetting] = encoded(*flags.sandbox);
  if (flags.approval) all["approval_policy"] = encoded(*flags.approval);
  return all;
}

bool decode(const json::value& value, CodexConfig& out, const Path& path) {
  protocol::ConfigReadResponse response;
  if (!decode(value, response, path)) return false;
  out.settings = config_in_effect(std::move(response));
  out.table = table_in(member(value, "config"));
  out.answers.push_back(value);
  return true;
}

bool decode(const json::value& value, PolicyAnswer& out, const Path& path) {
  out.whole = value;
  return decode(value, static_cast<protocol::ConfigRequirementsReadResponse&>(out), path);
}

OrFailure<CodexConfig> read_from_disk(const std::filesystem::path& home,
                                      const std::filesystem::path& cwd, const Failure& refusal) {
  if (refusal.code != ErrorCode::kBadArguments && refusal.code != ErrorCode::kModelError) {
    return refusal;
  }
  // Only Codex can say whether a project's permissions apply, and they may hide something.
  for (const auto& folder : project_config_folders(cwd)) {
    const auto project = folder == home ? json::object() : read_toml_file(folder / "config.toml");
    if (project && (project->contains(kProfilesSetting) || project->contains(kPermissionsSetting)))
      return refusal;
  }
  json::object table;
  std::vector<protocol::ConfigLayer> highest_first;
  for (const auto& file : {std::filesystem::path("/etc/codex/config.toml"), home / "config.toml"}) {
    const auto layer = os::path_exists(file) ? read_config_file(file) : json::object();
    if (!layer) return refusal;
    merge_into(table, *layer);
    highest_first.insert(highest_first.begin(), {.config = *layer});
  }
  auto settings = decode_as<protocol::Config>(table);
  if (!settings) return refusal;
  return CodexConfig{
      config_in_effect({.config = std::move(*settings), .layers = std::move(highest_first)}),
      std::move(table),
      {},
      refusal};
}

}  // namespace shim::codex
