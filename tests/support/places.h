#pragma once

#include <filesystem>
#include <string>

// Where the tests find what they run.
namespace shim::test {

std::filesystem::path source_folder();
std::filesystem::path build_folder();

/// The npm prefixes that tools/setup makes, such as "codex-0.154.0".
std::filesystem::path deps_folder();

/// Where tests make their homes: in no git repository, and not in /tmp, which a workspace-write
/// sandbox may write.
inline std::filesystem::path homes_folder() { return std::filesystem::canonical("/var/tmp"); }

/// The binary under test: the sanitized one that SHIM_TEST_SANITIZED names, else this build's.
std::filesystem::path shim_program();

/// If so, it cannot run under a cap on its address space, and its memory use means nothing.
bool shim_is_sanitized();

/// The Codex release under test: SHIM_TEST_CODEX, else the newest.
std::string codex_release();

/// npm's Node launcher of a release, and the native program behind it.
std::filesystem::path codex_launcher(const std::string& release = codex_release());
std::filesystem::path codex_program(const std::string& release = codex_release());

}  // namespace shim::test
