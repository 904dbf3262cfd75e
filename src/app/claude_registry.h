#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "app/command_line.h"
#include "base/json.h"
#include "os/event_loop.h"

namespace shim::app {

inline constexpr std::string_view kServerName = "codex";

/// One of the places where Claude Code keeps MCP servers.
struct Scope {
  /// "user", "local" or "project", as `claude mcp --scope` takes it.
  std::string_view name;
  /// The project of a local or project scope.
  std::string folder;

  std::string describe() const;
};

/// What a scope has under one name.
struct Registration {
  Scope scope;
  std::string name;
  std::optional<json::object> entry;
};

/// Claude Code's MCP servers. It is changed through `claude mcp` alone, but read from its files:
/// `claude mcp get` starts the server, and does not show where one argument ends.
class ClaudeRegistry {
public:
  static Result<ClaudeRegistry> find(os::EventLoop& loop);

  /// `codex` in the user scope first, with or without an entry; then every other server.
  Result<std::vector<Registration>> registrations() const;

  /// Puts `entry` in the place of `old`. If that fails, `old` stays.
  Result<> replace(const Registration& old, const json::object& entry) const;

private:
  ClaudeRegistry(os::EventLoop& loop, std::filesystem::path program)
      : loop_(loop), program_(std::move(program)) {}

  Result<> add(const Scope& scope, std::string_view name, const json::object& entry) const;
  Result<> remove(const Scope& scope, std::string_view name) const;
  Result<> run(const Scope& scope, std::string_view verb, const Words& operands) const;

  os::EventLoop& loop_;
  std::filesystem::path program_;
};

}  // namespace shim::app
