#pragma once

#include <optional>
#include <string>

#include "app/command_line.h"
#include "base/json.h"

// An MCP client's entry for a server: {"command", "args", "env", ...}.
namespace shim::app {

/// What a new entry runs.
struct Target {
  std::string program;
  /// For --codex-bin.
  std::optional<std::string> codex;
  /// For --tools.
  std::optional<std::string> tools;
};

json::object new_entry(const Target& target);

struct Migration {
  json::object entry;
  /// Names the flags that were and stay ignored; empty if there are none.
  std::string ignored;
};

/// `old` running `target` instead, with all else kept. Fails unless `old` runs
/// `codex mcp-server` or this program, directly or through a package runner.
Result<Migration> migrate_entry(const json::object& old, Target target);

/// The Codex that an entry of ours names, by flag or by variable.
std::optional<std::string> codex_named_in(const json::object& entry);

/// Its command line, and the names in its environment. No secret shows.
std::string describe_entry(const json::object& entry);

}  // namespace shim::app
