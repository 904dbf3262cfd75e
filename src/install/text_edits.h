#pragma once

#include "install/config_text.h"

// The edits behind config_text.h. Each takes text that has been parsed without an error.
namespace shim::install {

inline constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
inline constexpr std::string_view kCommentInTheWay = "a comment inside the entry would be lost";

inline std::string_view line_end_of(std::string_view text) {
  return text.find("\r\n") == std::string_view::npos ? "\n" : "\r\n";
}

/// `text` with spaces for its byte order mark, comments and trailing commas. No byte moves.
std::string as_plain_json(std::string_view text);

/// The two `set` functions make the objects that are missing on the way to `path`.
Result<std::string> set_in_json(std::string_view text, const KeyPath& path,
                                const json::value& value);
Result<std::string> set_in_toml(std::string_view text, const KeyPath& path,
                                const json::value& value);

Result<std::string> remove_from_json(std::string_view text, const KeyPath& path);
Result<std::string> remove_from_toml(std::string_view text, const KeyPath& path);

}  // namespace shim::install
