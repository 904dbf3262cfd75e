#include "support/places.h"

#include <stdexcept>

#include "base/text.h"
#include "os/files.h"
#include "os/platform.h"
#include "os/system.h"

namespace shim::test {

namespace fs = std::filesystem;

fs::path source_folder() { return SHIM_SOURCE_DIR; }
fs::path build_folder() { return SHIM_BUILD_DIR; }
fs::path deps_folder() { return SHIM_DEPS; }

fs::path shim_program() {
  return os::env("SHIM_TEST_SANITIZED").value_or((build_folder() / "codex-mcp-shim").string());
}

bool shim_is_sanitized() {
  return !std::string_view(SHIM_SANITIZE).empty() || os::env("SHIM_TEST_SANITIZED");
}

std::string codex_release() { return os::env("SHIM_TEST_CODEX").value_or(SHIM_NEWEST_CODEX); }

fs::path codex_launcher(const std::string& release) {
  return deps_folder() / ("codex-" + release) / "node_modules/.bin/codex";
}

fs::path codex_program(const std::string& release) {
  const fs::path packages = deps_folder() / ("codex-" + release) / "node_modules/@openai";
  for (const auto& package : os::list_folder(packages)) {
    for (const auto& platform : os::list_folder(package / "vendor")) {
      auto program = platform / "bin" / os::program_file("codex");
      if (os::is_executable(program)) return program;
    }
  }
  throw std::runtime_error(cat("no Codex in ", packages.string(), ": run tools/setup test"));
}

}  // namespace shim::test
