#include "codex/config/installation.h"

#include <algorithm>
#include <array>
#include <charconv>

#include "base/text.h"
#include "base/version.h"
#include "os/files.h"
#include "os/platform.h"
#include "os/system.h"

namespace shim::codex {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kInstallHint =
    "Install it with `npm install -g @openai/codex`, or name it with --codex-bin or CODEX_BIN.";

bool is_this_program(const fs::path& path) {
  std::error_code ignored;
  return fs::equivalent(path, os::own_executable(), ignored) ||
         fs::canonical(path, ignored).filename().string().starts_with(kProgramName);
}

/// The first `name` on PATH that is not this program. If we are a copy of that name, we look behind
/// ourselves, since two such copies would otherwise call each other for ever.
std::optional<fs::path> first_on_path(std::string_view name) {
  const auto all = os::find_on_path(name);
  const auto self = std::find_if(all.begin(), all.end(), is_this_program);
  const auto next = std::find_if_not(self, all.end(), is_this_program);
  const bool we_are_a_copy = os::own_executable().stem() == name;
  if (self != all.begin() && !(we_are_a_copy && next != all.end())) return all.front();
  return next == all.end() ? std::nullopt : std::optional(*next);
}

/// Bypasses npm's launcher: it costs 40 ms and 39 MiB, and sets only two variables and a limit.
os::Command native_command(const fs::path& program) {
  const auto package = os::npm_package_behind(program, "@openai/codex");
  if (!package) return {.program = program};
  const std::string native_package = cat("codex-", os::npm_platform());
  for (const auto& scope : {*package / "node_modules" / "@openai", package->parent_path()}) {
    for (const auto& target : os::list_folder(scope / native_package / "vendor")) {
      auto native = target / "bin" / os::program_file("codex");
      if (!os::is_executable(native)) continue;
      return {.program = std::move(native),
              .env = {{"CODEX_MANAGED_PACKAGE_ROOT", package->string()},
                      {"CODEX_MANAGED_BY_NPM", "1"}}};
    }
  }
  return {.program = program};
}

Installation installed_at(const fs::path& path, std::string_view found_by) {
  Installation codex{path, found_by, native_command(path)};
  codex.stamp = os::file_stamp(codex.command.program);
  return codex;
}

Result<Installation> named(std::string_view name, std::string_view found_by) {
  const auto path = fs::path(name).has_parent_path() ? os::resolve_path(name) : first_on_path(name);
  if (!path || !os::is_executable(*path)) {
    return Error{cat("Codex was not found: ", found_by, " names `", name,
                     "`, which is not a program. ", kInstallHint)};
  }
  if (is_this_program(*path)) {
    return Error{cat("Codex was not found: ", found_by, " names ", kProgramName, " itself.")};
  }
  return installed_at(*path, found_by);
}

std::array<int, 3> version_numbers(std::string_view version) {
  std::array<int, 3> numbers{};
  const auto parts = split(version, '.');
  for (std::size_t i = 0; i < std::min(parts.size(), numbers.size()); ++i) {
    std::from_chars(parts[i].data(), parts[i].data() + parts[i].size(), numbers.at(i));
  }
  return numbers;
}

}  // namespace

Result<Installation> locate_codex(const std::optional<std::string>& flag) {
  if (flag && !trim(*flag).empty()) return named(trim(*flag), "--codex-bin");
  const std::string variable = os::env("CODEX_BIN").value_or("");
  if (!trim(variable).empty()) return named(trim(variable), "CODEX_BIN");
  if (const auto path = first_on_path("codex")) return installed_at(*path, "PATH");
  if (const auto path = os::desktop_codex()) return installed_at(*path, "the desktop app");
  return Error{
      cat("Codex was not found on PATH, where only absolute folders count. ", kInstallHint)};
}

fs::path main_home() { return os::resolve_path(os::env("CODEX_HOME").value_or("~/.codex")); }

fs::path state_folder(const fs::path& home) { return home / "mcp-shim"; }

bool is_too_old(std::string_view version) {
  const auto numbers = version_numbers(version);
  return numbers != std::array<int, 3>{} && numbers < version_numbers(kOldestCodex);
}

}  // namespace shim::codex
