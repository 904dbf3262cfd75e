#pragma once

#include <boost/json/value.hpp>
#include <optional>
#include <string>
#include <string_view>

#include "base/result.h"

namespace shim {

/// Copy a json::value with `=` or parentheses: on Boost 1.81, braces wrap it in an array.
namespace json = boost::json;

inline constexpr std::size_t kDefaultJsonDepth = 256;

/// Invalid UTF-8 and lone surrogate escapes become U+FFFD.
Result<json::value> parse_json(std::string_view text, std::size_t max_depth = kDefaultJsonDepth);

/// One line of valid UTF-8, whatever bytes the strings hold.
std::string to_json(const json::value& value);

/// Indented, with a final line end, for files that people read.
std::string to_pretty_json(const json::value& value);

/// The member `key`; null if `value` is not an object, or the member is absent or JSON null.
const json::value* member(const json::value& value, std::string_view key);
json::value* member(json::value& value, std::string_view key);

/// The member `key`, if it is a string.
std::optional<std::string_view> string_member(const json::value& value, std::string_view key);

/// "a string", "an array" and so on, for error messages.
std::string_view kind_name(const json::value& value);

}  // namespace shim
