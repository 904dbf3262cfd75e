#pragma once

#include <string>
#include <vector>

namespace shim::app {

/// Runs the command that the arguments name, the program's own name first. Gives the exit code.
int run_program(std::vector<std::string> arguments);

}  // namespace shim::app
