#pragma once

#include <filesystem>
#include <vector>

#include "base/json.h"

namespace shim::codex {

/// The hooks that `folders` define, as the `hooks` override for a home with the config `own`. Each
/// hook has the trust that the config `main` gives it.
Result<json::object> borrowed_hooks(const std::vector<std::filesystem::path>& folders,
                                    const json::object& main, const json::object& own);

}  // namespace shim::codex
