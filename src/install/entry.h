#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "install/client.h"

namespace shim::install {

/// The place of one server's entry in a client's files.
struct Place {
  enum class Scope {
    kUser,
    /// In the user's file, but for one project.
    kLocal,
    /// In a project's file. Others share such a file, and may have written it.
    kProject,
  };

  const Client* client = nullptr;
  const Layout* layout = nullptr;
  std::filesystem::path file;
  Scope scope = Scope::kUser;
  /// The project of a local or project scope.
  std::filesystem::path folder;
  std::string name{kServerName};

  bool is_shared() const { return scope == Scope::kProject; }
  KeyPath keys() const;
  /// Such as "`codex` in Cursor (/home/me/.cursor/mcp.json)".
  std::string describe() const;
};

/// A server's entry in a client's file.
struct Entry {
  Place place;
  /// Empty for a place that has no entry yet.
  json::object members;

  /// The program, then its arguments. A remote server has none.
  Words command() const;
  void set_command(const Words& words);

  /// The variables that the entry sets for the server, or null if it has no such table.
  const json::object* environment() const;
  /// A variable that the entry sets for the server.
  std::optional<std::string> variable(std::string_view name) const;
  void set_variable(std::string_view name, std::string_view value);

  bool is_disabled() const;

  /// Its command line, and the names in its environment. No secret shows.
  std::string describe() const;
};

}  // namespace shim::install
