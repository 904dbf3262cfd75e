#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "base/json.h"
#include "codex/config/installation.h"

namespace shim::codex {

/// A Codex home of our own, which keeps threads out of the user's history. It borrows a few
/// settings and every restriction from the main home, which is only ever read.
struct IsolatedHome {
  static constexpr std::string_view kDefaultFolder = "~/.codex-reviews";

  /// The isolated home and the main home, as absolute paths.
  std::filesystem::path folder;
  std::filesystem::path main;
  /// The MCP servers to leave out, in lower case.
  std::vector<std::string> excluded;

  bool excludes(std::string_view server) const;

  /// Fails if Codex would write to the main home through `folder`. An error continues the sentence
  /// "`name` ...".
  Result<> check() const;

  /// Makes the folder, and makes every run of `codex` use it.
  Result<Installation> enter(Installation codex) const;

  /// What the main home would load for one directory.
  struct MainConfig {
    /// Its config.toml.
    json::object file;
    /// The project's `.codex` folders that it trusts, outermost first.
    std::vector<std::filesystem::path> project_folders;
    /// `file`, with the configs of those folders laid over it.
    json::object in_project;
  };
  Result<MainConfig> main_config(const std::filesystem::path& cwd) const;

  /// Fails if a thread in `cwd` would run without a project's rules that bind the main home.
  /// `projects` is this home's table of that name. Codex takes no rules from an override, and a
  /// copy in this home would bind every project.
  Result<> check_project_rules(const MainConfig& config, const json::object& projects,
                               const std::filesystem::path& cwd) const;

  /// The borrowed settings as they are now, as overrides of this home's config.toml.
  Result<json::object> overrides(const std::filesystem::path& cwd = {}) const;

  /// The tables of the MCP servers that a thread gets, by name: the overrides over its own.
  Result<json::object> servers() const;
};

}  // namespace shim::codex
