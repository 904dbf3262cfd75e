#pragma once

#include <string>
#include <string_view>

namespace shim {

/// With the standard alphabet, and padded.
std::string base64(std::string_view bytes);

}  // namespace shim
