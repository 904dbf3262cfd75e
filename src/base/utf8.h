#pragma once

#include <string>
#include <string_view>

namespace shim::utf8 {

inline constexpr std::string_view kReplacement = "\xEF\xBF\xBD";

bool is_valid(std::string_view text);

/// With U+FFFD for each byte that is not part of a valid sequence.
std::string repair(std::string text);

/// The number of characters in valid UTF-8.
std::size_t length(std::string_view text);

/// The longest start of `text` that has at most `bytes` bytes and ends between characters.
std::string_view head(std::string_view text, std::size_t bytes);

/// `text` if it has at most `bytes` bytes, else its head and an ellipsis.
std::string excerpt(std::string_view text, std::size_t bytes);

}  // namespace shim::utf8
