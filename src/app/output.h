#pragma once

#include <string_view>

// What the commands share to talk to the person at the terminal.
namespace shim::app {

inline constexpr int kWrongUsage = 2;

/// Writes to stdout, and gives the exit code 0, or 1 if the write failed.
int print(std::string_view text);

/// Says what went wrong on stderr, and gives the exit code 1.
int fail(std::string_view problem);

/// Says what is wrong with the command line on stderr, and gives kWrongUsage.
int wrong_usage(std::string_view problem);

/// Whether stdout is a terminal, and NO_COLOR is unset.
bool prints_in_colour();

}  // namespace shim::app
