#pragma once

#include <algorithm>
#include <optional>
#include <string>

#include "base/codec.h"

// The hand-written part of the generated protocol.
namespace shim::protocol {

/// A variant that the manifest does not list. It encodes as it came.
struct Unknown {
  std::string tag;
  json::value raw;

  bool operator==(const Unknown&) const = default;
};

inline void encode(const Unknown& value, json::value& out) { out = value.raw; }

namespace detail {

template <class Enum>
Enum parse_enum(std::string_view text) {
  const auto* found = std::find(Enum::kTexts.begin(), Enum::kTexts.end(), text);
  Enum parsed(static_cast<typename Enum::Value>(found - Enum::kTexts.begin()));
  if (parsed == Enum::kUnknown) parsed.unknown_text = text;
  return parsed;
}

template <class Enum>
std::string_view enum_text(const Enum& open) {
  return open == Enum::kUnknown ? open.unknown_text : Enum::kTexts.at(open.value);
}

template <class Enum>
bool decode_enum(const json::value& value, Enum& out, const Path& path) {
  if (!value.is_string()) return path.expected("a string", value);
  out = Enum::parse(value.get_string());
  return true;
}

/// The tag of `{"tag": {...}}`.
inline std::string outer_tag(const json::object& variant) {
  return variant.empty() ? std::string() : std::string(variant.begin()->key());
}

template <class Message, class Params>
Result<std::optional<Message>> decode_message(const json::value& params) {
  Error failure;
  Message message(std::in_place_type<Params>);
  if (!decode(params, std::get<Params>(message), Path(failure))) return failure;
  return std::optional(std::move(message));
}

}  // namespace detail
}  // namespace shim::protocol
