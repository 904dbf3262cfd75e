#pragma once

#include "install/entry.h"

namespace shim::install {

/// What an entry's command line starts.
struct ServerCommand {
  enum class Server {
    kOther,
    /// `codex mcp-server`, or the older `codex mcp`.
    kRemoved,
    kOurs,
  };

  enum class Route {
    /// By its name or path, or through a package runner such as npx.
    kDirect,
    /// Through a variable that the client replaces, such as `${CODEX:-codex}`.
    kVariable,
    /// Through a shell, a script or another program, which may do something that matters.
    kWrapped,
    /// In a container or on another machine.
    kElsewhere,
  };

  Server server = Server::kOther;
  Route route = Route::kDirect;
  /// The word that names Codex or this program, and the words after it.
  std::string program;
  Words arguments;

  bool is_direct() const { return route == Route::kDirect; }
  /// For a route that is not direct, "a variable" or "a wrapper".
  std::string_view route_name() const {
    return route == Route::kVariable ? "a variable" : "a wrapper";
  }
  /// Whether a package runner fetches the program, as for `@openai/codex`.
  bool is_package() const { return program.starts_with('@') || !pinned_version().empty(); }
  /// "0.153.4" for `@openai/codex@0.153.4`, or for the range `^0.153.4`; otherwise empty.
  std::string pinned_version() const;
};

/// Judges by reading alone: the command line, and the shell script that it names, if any.
ServerCommand recognise(const Entry& entry);

}  // namespace shim::install
