#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "app/command_line.h"
#include "base/scheduler.h"
#include "codex/config/ceiling.h"
#include "codex/config/isolated_home.h"
#include "codex/config/settings.h"

namespace shim::app {

/// What the command line says about Codex and the server.
struct Options {
  std::optional<std::string> codex_bin;
  std::optional<codex::IsolatedHome> isolated_home;
  Words toolsets{"legacy"};
  bool events = true;
  bool id_in_text = false;
  bool discover = false;
  std::optional<Duration> idle;
  Duration stall = 300s;
  std::size_t max_jobs = 4;

  /// Where a call works if it names no directory.
  std::filesystem::path cwd;
  /// The defaults for calls.
  codex::Settings settings;
  /// Reads `settings` again. It is set only if they come partly from a profile, which may change.
  std::function<Result<codex::Settings>()> reread_settings;
  std::optional<codex::Ceiling> ceiling;
  /// The flags to start `codex app-server` with.
  Words app_server_flags;
  /// The flags that all this was read from, for a job's worker to read again.
  std::vector<CommandLine::Given> given;

  /// The Codex home that holds the threads and our records.
  std::filesystem::path home() const;
};

/// The flag that says which Codex to run, for every command that runs one.
Flags codex_flags();

Flag isolated_home_flag();

/// The server's own flags, which take effect with and without the word `mcp-server`.
Flags server_flags();

/// Those of Codex's flags that set defaults for calls.
Flags default_flags();

/// The rest of Codex's global flags, which an old registration may hold.
Flags foreign_flags();

/// Reads those flags of `line` that the functions above declare, and ignores any other.
Result<Options> read_options(const CommandLine& line);

}  // namespace shim::app
