#include "install/config_text.h"

#include <algorithm>
#include <boost/json/stream_parser.hpp>

#include "base/text.h"
#include "codex/config/config_toml.h"
#include "install/text_edits.h"

namespace shim::install {
namespace {

/// Sets the entry in a parsed config, and says whether the way to it held only objects.
bool put(json::object& config, const KeyPath& path, const std::optional<json::object>& entry) {
  json::object* parent = &config;
  for (std::size_t i = 0; i + 1 < path.size(); ++i) {
    json::value& child = (*parent)[path[i]];
    parent = child.is_null() ? &child.emplace_object() : child.if_object();
    if (parent == nullptr) return false;
  }
  if (entry) {
    (*parent)[path.back()] = *entry;
  } else {
    parent->erase(path.back());
  }
  return true;
}

std::ptrdiff_t line_of_json_error(std::string_view plain) {
  json::parse_options options;
  options.max_depth = kDefaultJsonDepth;
  options.allow_invalid_utf8 = true;
  boost::system::error_code ignored;
  const auto accepted = json::stream_parser({}, options).write_some(plain, ignored);
  return 1 + std::ranges::count(plain.substr(0, accepted), '\n');
}

Result<std::string> set_value(Syntax syntax, std::string_view text, const KeyPath& path,
                              const json::value& value) {
  return syntax == Syntax::kToml ? set_in_toml(text, path, value) : set_in_json(text, path, value);
}

/// Writes what differs between `old` and `wanted`, which is the value for `path`.
Result<std::string> write_changes(Syntax syntax, std::string text, KeyPath path,
                                  const json::value* old, const json::value& wanted) {
  if (old != nullptr && *old == wanted) return text;
  if (old == nullptr || !old->is_object() || !wanted.is_object()) {
    return set_value(syntax, text, path, wanted);
  }
  path.emplace_back();
  for (const auto& each : wanted.get_object()) {
    path.back() = each.key();
    auto changed = write_changes(syntax, std::move(text), path,
                                 old->get_object().if_contains(each.key()), each.value());
    if (!changed) return changed;
    text = std::move(*changed);
  }
  return text;
}

}  // namespace

Result<json::object> parse_config(Syntax syntax, std::string_view text) {
  if (text.substr(0, 4).find('\0') != std::string_view::npos) {
    return Error{"the file is saved as UTF-16, and clients read UTF-8"};
  }
  if (syntax == Syntax::kToml) {
    auto parsed = codex::parse_toml(text);
    if (!parsed) return Error{cat("line ", parsed.error().message)};
    return parsed;
  }
  // The edits scan this same text, and rely on its being valid.
  const std::string plain = as_plain_json(text);
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  if (syntax == Syntax::kJson && !plain.ends_with(text)) {
    return Error{"the file has a comment or a trailing comma, and this client reads plain JSON"};
  }
  auto parsed = parse_json(trim(plain).empty() ? "{}" : plain);
  if (!parsed) return Error{cat("line ", line_of_json_error(plain), " is not valid JSON")};
  if (!parsed->is_object())
    return Error{cat("the file holds ", kind_name(*parsed), ", not an object")};
  return std::move(parsed->get_object());
}

const json::object* object_at(const json::object& config, const KeyPath& path) {
  const json::object* found = &config;
  for (const auto& key : path) {
    const auto* child = found == nullptr ? nullptr : found->if_contains(key);
    found = child == nullptr ? nullptr : child->if_object();
  }
  return found;
}

Result<std::string> with_entry(Syntax syntax, std::string_view text, const KeyPath& path,
                               const std::optional<json::object>& entry) {
  auto expected = parse_config(syntax, text);
  if (!expected) return expected.error();
  json::value old;
  if (const auto* found = object_at(*expected, path)) old = *found;
  if (!put(*expected, path, entry))
    return Error{cat("the file's `", path.front(), "` is not an object")};

  const auto remove = syntax == Syntax::kToml ? remove_from_toml : remove_from_json;
  auto changed = entry ? write_changes(syntax, std::string(text), path, &old, json::value(*entry))
                       : remove(text, path);
  if (!changed) return changed;
  // The new text must parse to the expected config. In TOML, a table can vanish with its last
  // entry, so that table is made again before the two are compared.
  auto actual = parse_config(syntax, *changed);
  const bool has_entry = actual && object_at(*actual, path) != nullptr;
  if (actual && !has_entry) put(*actual, path, std::nullopt);
  if (!actual || *actual != *expected) {
    return Error{"the entry cannot be changed without rewriting more of the file"};
  }
  return changed;
}

std::string entry_text(Syntax syntax, const KeyPath& path, const json::object& entry) {
  return *set_value(syntax, "", path, json::value(entry));
}

}  // namespace shim::install
