#pragma once

#include <filesystem>
#include <functional>

#include "codex/settings.h"

namespace shim::codex {

/// What applies to every thread that this process opens.
struct ThreadDefaults {
  std::filesystem::path home;
  /// For a new thread that names none.
  std::filesystem::path cwd;
  /// The launch flags' layer.
  Settings settings;
  /// Overrides below all others, fetched whenever a thread loads and never stored.
  /// It is given the MCP servers that the other layers define.
  std::function<Result<json::object>(const json::object& servers)> ambient_config;

  /// All overrides for a thread in `directory` that has `own` ones. `servers` are the MCP servers
  /// of Codex's config there.
  Result<json::object> overrides(const json::object& own, json::object servers,
                                 const std::filesystem::path& directory) const;
};

}  // namespace shim::codex
