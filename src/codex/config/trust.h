#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/json.h"

namespace shim::codex {

/// "trusted" or "untrusted", if the `projects` table of a config says which `cwd` is. Codex goes by
/// the directory itself, or else by the root of its repository.
std::optional<std::string> trust_level(const json::object& projects,
                                       const std::filesystem::path& cwd);

/// The same place in the repository's first working tree, if `path` lies in a linked worktree.
/// Codex takes a worktree's trust and hooks from there. Any other path stays as it is.
std::filesystem::path in_main_worktree(const std::filesystem::path& path);

/// The `.codex` folders whose config, rules and hooks Codex loads for `cwd` in a home with this
/// `config`, outermost first.
std::vector<std::filesystem::path> trusted_config_folders(const json::object& config,
                                                          const std::filesystem::path& cwd);

}  // namespace shim::codex
