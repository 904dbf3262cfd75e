#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"
#include "codex/protocol.h"

// app-server's values as the removed server spelt them, in approval requests and in events.
namespace shim::tools {

json::value parsed_commands(const std::vector<protocol::CommandAction>& actions);

json::value changes_by_path(const std::vector<protocol::FileUpdateChange>& changes);

/// Turns a name such as "inProgress" into "in_progress".
std::string snake_case(std::string_view name);

/// `value` without the members that are null, at any depth.
json::value without_nulls(json::value value);

}  // namespace shim::tools
