#pragma once

#include "base/json.h"

// An isolated home keeps the restrictions of the main home, and gains none of its permissions.
namespace shim::codex {

/// The overrides that give a home with the config `own` the restrictions of the config `main`.
/// The main permission profile and default sandbox are not among them: a thread's plan applies
/// those.
json::object borrowed_limits(const json::object& main, const json::object& own);

/// The settings in an MCP server's table that turn the server or its tools off, or make them ask.
json::object server_limits(const json::value& server);

}  // namespace shim::codex
