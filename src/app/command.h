#pragma once

#include <string_view>

#include "app/options.h"

namespace shim::app {

/// One thing that the program can be asked to do. Each is defined in a file of its own, and listed
/// in program.cpp.
struct Command {
  /// The word that chooses it; empty for serving.
  std::string_view name;
  /// What may follow the name, for --help.
  std::string_view usage;
  /// What the command does. A command with no such text is left out of --help.
  std::string_view about;
  Flags flags;
  std::size_t most_operands = 0;
  /// Gives the exit code. `options` holds what `line` says of the flags in options.h.
  int (*run)(const CommandLine& line, const Options& options) = nullptr;
};

Command serve_command();
Command install_command();
Command uninstall_command();
Command smoke_command();
Command doctor_command();
Command check_schema_command();
Command background_check_command();
Command jobs_command();
Command threads_command();
Command worker_command();

}  // namespace shim::app
