#include "opencode/floor_v1.h"

#include <algorithm>
#include <array>

#include "base/json.h"
#include "base/text.h"
#include "os/system.h"

namespace shim::opencode {
namespace {

/// Sub-agents do inherit the session's rules on outside directories.
constexpr std::array<std::string_view, 4> kUninherited{"edit", "bash", "webfetch", "doom_loop"};

/// Configs merge by key, and a key keeps its first place. "bash *" matches just what "bash" does,
/// but as a new key it goes last and hides no pattern of the user's.
Rule added_rule(std::string_view permission) { return {cat(permission, " *"), "*", Effect::kAsk}; }

json::object& as_object(json::value& value) {
  return value.is_object() ? value.get_object() : value.emplace_object();
}

void add_rules(json::value& permissions) {
  if (permissions.is_string()) permissions = json::object{{"*", permissions}};
  for (const auto permission : kUninherited) {
    as_object(permissions)[added_rule(permission).permission] = name_of(Effect::kAsk);
  }
}

Result<json::value> variable(const std::string& name) {
  return parse_json(os::env(name).value_or("{}"));
}

}  // namespace

void add_agent_floor(os::Command& serve, const std::vector<std::string>& agents) {
  // OpenCode ignores this variable if it is no JSON.
  auto inherited = variable("OPENCODE_PERMISSION");
  json::value general = inherited ? std::move(*inherited) : json::value();
  add_rules(general);
  serve.env["OPENCODE_PERMISSION"] = to_json(general);

  // This one may hold comments. Then it stays as it is, and those agents are not let run.
  auto config = variable("OPENCODE_CONFIG_CONTENT");
  if (agents.empty() || !config) return;
  for (const auto& agent : agents) {
    add_rules(as_object(as_object(as_object(*config)["agent"])[agent])["permission"]);
  }
  serve.env["OPENCODE_CONFIG_CONTENT"] = to_json(*config);
}

void separate_agent_floor(Agent& agent) {
  agent.escapes_floor = std::ranges::any_of(kUninherited, [&](std::string_view permission) {
    return ever_allows(agent.rules, permission);
  });
  for (const auto permission : kUninherited) std::erase(agent.rules, added_rule(permission));
}

}  // namespace shim::opencode
