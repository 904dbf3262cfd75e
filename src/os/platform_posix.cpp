#include "base/text.h"
#include "os/platform.h"
#include "os/system.h"

namespace shim::os {

std::string_view npm_platform() {
#if defined(__APPLE__) && defined(__aarch64__)
  return "darwin-arm64";
#elif defined(__APPLE__)
  return "darwin-x64";
#elif defined(__aarch64__)
  return "linux-arm64";
#else
  return "linux-x64";
#endif
}

std::filesystem::path program_file(std::string_view name) { return name; }

bool is_batch_file(const std::filesystem::path& /*program*/) { return false; }

std::optional<std::filesystem::path> npm_package_behind(const std::filesystem::path& program,
                                                        std::string_view name) {
  std::error_code failed;
  const auto script = std::filesystem::canonical(program, failed);
  auto package = script.parent_path().parent_path();
  if (script.extension() != ".js" || !package.string().ends_with(cat("/node_modules/", name))) {
    return std::nullopt;
  }
  return package;
}

std::optional<std::filesystem::path> desktop_codex() {
  std::filesystem::path bundled = "/Applications/Codex.app/Contents/Resources/codex";
  if (!is_executable(bundled)) return std::nullopt;
  return bundled;
}

}  // namespace shim::os
