#pragma once

#include <filesystem>
#include <string_view>

#include "base/result.h"

namespace shim::tools {

/// Keeps an answer that is too long for a result in a new private file under the Codex home, and
/// removes such files after 30 days.
Result<std::filesystem::path> store_answer(const std::filesystem::path& home,
                                           std::string_view answer);

}  // namespace shim::tools
