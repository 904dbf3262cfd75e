#pragma once

#include "app/options.h"
#include "install/arguments.h"

// Turns the server's flag tables into what the install layer works with.
namespace shim::app {

/// Splits an entry's arguments, as an `install::ArgumentReader`.
Result<install::Arguments> read_entry_arguments(const Words& words);

/// The server's flags in `line`, without --codex-bin, as they must be written for a server that
/// starts in another directory.
install::Arguments arguments_to_install(const CommandLine& line, const Options& options);

}  // namespace shim::app
