#include "codex/config/borrowed_hooks.h"

#include <cstdlib>

#include "base/text.h"
#include "codex/config/config_table.h"
#include "os/files.h"

namespace shim::codex {
namespace {

namespace fs = std::filesystem;

/// Codex files a hook's trust under the hook's source, which for an override is this.
constexpr std::string_view kOverrideSource = "/<session-flags>/config.toml";

/// The groups of hooks in a hooks.json or a config.toml, by event.
Result<json::object> events_in(const fs::path& file) {
  if (!os::path_exists(file)) return json::object();
  if (file.extension() == ".toml") {
    const auto config = read_toml_file(file);
    if (!config) return config.error();
    json::object events = table_in(config->if_contains("hooks"));
    events.erase("state");
    return events;
  }
  const auto text = os::read_file(file);
  if (text && trim(*text).empty()) return json::object();
  const auto listed = text ? parse_json(*text) : text.error();
  if (!listed) return Error{cat(file.string(), " cannot be read: ", listed.error().message)};
  return table_in(member(*listed, "hooks"));
}

/// A key of `hooks.state` is "SOURCE:event_name:GROUP:HOOK". If `key` names a hook of this file and
/// event, this is the key of that hook in an override, where `groups_before` groups precede the
/// file's.
std::optional<std::string> override_key(std::string_view key, const fs::path& file,
                                        std::string_view event, std::size_t groups_before) {
  const auto parts = split(key, ':');
  if (parts.size() < 4) return std::nullopt;
  const auto tail = parts.end() - 3;
  std::string event_name(tail[0]);
  std::erase(event_name, '_');
  const std::string source = join(std::vector(parts.begin(), tail), ":");
  if (event_name != lower(event) || os::real_path(source) != os::real_path(file))
    return std::nullopt;
  const auto group = groups_before + std::strtoul(std::string(tail[1]).c_str(), nullptr, 10);
  return cat(kOverrideSource, ":", tail[0], ":", group, ":", tail[2]);
}

}  // namespace

Result<json::object> borrowed_hooks(const std::vector<fs::path>& folders, const json::object& main,
                                    const json::object& own) {
  const json::object main_states = table_in(find_setting(main, "hooks.state"));
  const json::object own_states = table_in(find_setting(own, "hooks.state"));
  std::vector<fs::path> files;
  for (const auto& folder : folders)
    files.insert(files.end(), {folder / "hooks.json", folder / "config.toml"});

  json::object hooks;
  json::object states;
  for (const auto& file : files) {
    const auto events = events_in(file);
    if (!events) return events.error();
    for (const auto& event : *events) {
      json::array groups = array_in(hooks.if_contains(event.key()));
      for (const auto& [key, state] : main_states) {
        const auto new_key = override_key(key, file, event.key(), groups.size());
        if (!new_key) continue;
        states[*new_key] = state;
        // A project's hook that both homes trust would otherwise run twice.
        if (const auto* twin = own_states.if_contains(key); twin != nullptr && *twin == state)
          states[key] = json::object{{"enabled", false}};
      }
      for (const auto& group : array_in(&event.value())) groups.push_back(group);
      hooks[event.key()] = std::move(groups);
    }
  }
  if (!hooks.empty()) hooks["state"] = std::move(states);
  return hooks;
}

}  // namespace shim::codex
