#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "base/result.h"

// Codex's `.rules` files, which allow a command outside the sandbox, ask about it or forbid it.
namespace shim::codex {

/// The texts of the `.rules` files of a home or a `.codex` folder, by path. A file that only allows
/// commands is left out.
Result<std::map<std::filesystem::path, std::string>> restricting_rules(
    const std::filesystem::path& folder);

/// Gives the home `to` the rules of the home `from` as they are now, less the rules that allow.
Result<> copy_rules(const std::filesystem::path& from, const std::filesystem::path& to);

}  // namespace shim::codex
