#pragma once

#include <optional>

#include "opencode/api/steps.h"
#include "os/child.h"

// Finding OpenCode, making the command that starts its server, and reading what that prints.
namespace shim::opencode {

/// An installed OpenCode.
struct Program {
  std::filesystem::path path;
  /// It is 1 or 2.
  std::int64_t major_version = 0;
};

/// Finds OPENCODE_BIN, else `opencode` on PATH, and runs it once to learn its version.
void find_program(os::EventLoop& loop, const Done<Program>& done);

/// Reads the major version from what `--version` prints.
std::optional<std::int64_t> major_version_in(std::string_view output);

/// The folder that 1.x takes `directory` for. It decodes the path as if it were part of a URL, each
/// time that it loads a session, so no spelling of the path gets past that.
std::string directory_on_v1(const std::string& directory);

os::Command serve_command(const Program& program, const std::filesystem::path& directory,
                          const std::string& password);

/// OpenCode's own folder for logs. A server's log names commands, so it goes there and not among
/// our records.
std::filesystem::path log_folder();

/// Reads the server's port from what it has printed so far.
std::optional<std::uint16_t> port_in(std::string_view output);

struct ConfigAdditions {
  /// The folder of our plugin.
  std::filesystem::path plugin;
  /// On 1.x, the agents whose own rules must be overridden.
  std::vector<std::string> agents;
};

/// Adds our plugin and rules to the server's config. They go through the environment, which
/// overrides a project's config. What the user's environment already adds is kept.
OrFailure<> add_config(os::Command& serve, const Program& program,
                       const ConfigAdditions& additions);

}  // namespace shim::opencode
