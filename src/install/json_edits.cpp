#include <algorithm>

#include "base/text.h"
#include "install/text_edits.h"

namespace shim::install {
namespace {

constexpr std::string_view kJsonSpace = " \t\r\n";

/// Where one member of an object stands in the text.
struct JsonMember {
  std::string key;
  std::size_t begin = 0;
  std::size_t value = 0;
  std::size_t end = 0;
};

struct JsonObject {
  std::size_t open = 0;
  std::size_t close = 0;
  std::vector<JsonMember> members;
};

/// The position after the string that opens at `at`.
std::size_t json_string_end(std::string_view text, std::size_t at) {
  for (++at; at < text.size() && text[at] != '"';) at += text[at] == '\\' ? 2 : 1;
  return std::min(at + 1, text.size());
}

std::string without_comments(std::string_view text) {
  std::string out(text);
  if (text.starts_with(kByteOrderMark)) out.replace(0, kByteOrderMark.size(), "   ");
  for (std::size_t at = 0; at < text.size();) {
    std::size_t end = at + 1;
    const auto opener = text.substr(at, 2);
    if (text[at] == '"') {
      end = json_string_end(text, at);
    } else if (opener == "//" || opener == "/*") {
      end = opener == "//" ? std::min(text.find_first_of("\r\n", at), text.size())
                           : text.find("*/", at + 2);
      // A comment that never ends stays, for the parser to refuse.
      if (end == std::string_view::npos) break;
      if (opener == "/*") end += 2;
      // Line ends stay, so that an error's line number is right.
      for (std::size_t i = at; i < end; ++i) out[i] = text[i] == '\n' ? '\n' : ' ';
    }
    at = end;
  }
  return out;
}

/// The position after the value that starts at `at` in plain JSON.
std::size_t json_value_end(std::string_view plain, std::size_t at) {
  if (!contains("{[\"", plain.substr(at, 1))) return plain.find_first_of(" \t\r\n,}]", at);
  int depth = 0;
  do {
    if (plain[at] == '{' || plain[at] == '[') ++depth;
    if (plain[at] == '}' || plain[at] == ']') --depth;
    at = plain[at] == '"' ? json_string_end(plain, at) : at + 1;
  } while (depth > 0);
  return at;
}

JsonObject scan_object(std::string_view plain, std::size_t open) {
  JsonObject object{open, plain.find_first_of("\"}", open)};
  while (plain[object.close] == '"') {
    const std::size_t begin = object.close;
    const std::size_t key_end = json_string_end(plain, begin);
    const std::size_t value = plain.find_first_not_of(" \t\r\n:", key_end);
    const auto key = parse_json(plain.substr(begin, key_end - begin));
    object.members.push_back(
        {std::string(key->as_string()), begin, value, json_value_end(plain, value)});
    object.close = plain.find_first_of("\"}", object.members.back().end);
  }
  return object;
}

/// How far a path leads into the text.
struct JsonPlace {
  /// The last object on the way, and how many keys led to it.
  JsonObject object;
  std::size_t depth = 0;
  /// Its member with the next key, if it has one.
  std::optional<JsonMember> member;
};

JsonPlace find_place(std::string_view plain, const KeyPath& path) {
  JsonPlace place{scan_object(plain, plain.find('{'))};
  for (;; ++place.depth) {
    place.member.reset();
    // Of two members with one key, parsers take the last.
    for (const auto& each : place.object.members) {
      if (each.key == path[place.depth]) place.member = each;
    }
    if (!place.member || place.depth + 1 == path.size() || plain[place.member->value] != '{') {
      return place;
    }
    place.object = scan_object(plain, place.member->value);
  }
}

/// The white space that starts the line with position `at`.
std::string_view indent_at(std::string_view text, std::size_t at) {
  // With no line end before it, npos + 1 is 0.
  const auto line = text.substr(text.rfind('\n', at) + 1);
  return line.substr(0, line.find_first_not_of(" \t"));
}

/// Writes values as the file has them: with its line ends and its indentation.
struct JsonStyle {
  std::string_view line_end;
  std::string_view step = "  ";

  JsonStyle(std::string_view text, std::string_view plain) : line_end(line_end_of(text)) {
    const auto first_key = plain.find('"');
    if (first_key == std::string_view::npos || indent_at(text, first_key).empty()) return;
    step = indent_at(text, first_key);
  }

  std::string write(const json::value& value, std::string_view indent) const {
    std::vector<std::string> parts;
    if (const auto* array = value.if_array()) {
      for (const auto& element : *array) parts.push_back(to_json(element));
      return cat("[", join(parts, ", "), "]");
    }
    if (!value.is_object() || value.get_object().empty()) return to_json(value);
    for (const auto& each : value.get_object()) {
      parts.push_back(new_line(each.key(), each.value(), cat(indent, step)));
    }
    return cat("{", join(parts, ","), line_end, indent, "}");
  }

  std::string new_line(std::string_view key, const json::value& value,
                       std::string_view indent) const {
    return cat(line_end, indent, to_json(json::value(key)), ": ", write(value, indent));
  }
};

bool has_comment(std::string_view text, std::size_t begin, std::size_t end) {
  const auto part = text.substr(begin, end - begin);
  return without_comments(part) != part;
}

std::string add_member(std::string text, const JsonObject& object, const JsonStyle& style,
                       std::string_view key, const json::value& value) {
  const std::string outer(indent_at(text, object.open));
  const std::string bare = without_comments(text);
  // The new member goes after the last one, and after any comment that follows that.
  const std::size_t at = text.find_last_not_of(kJsonSpace, object.close - 1) + 1;
  const bool has_comma = bare[bare.find_last_not_of(kJsonSpace, object.close - 1)] == ',';
  std::string added = cat(style.new_line(key, value, cat(outer, style.step)), has_comma ? "," : "");
  if (text.find('\n', at) > object.close) added += cat(style.line_end, outer);
  text.insert(at, added);
  if (!has_comma && !object.members.empty()) text.insert(object.members.back().end, ",");
  return text;
}

}  // namespace

std::string as_plain_json(std::string_view text) {
  std::string out = without_comments(text);
  for (std::size_t at = 0; at < out.size();
       at = out[at] == '"' ? json_string_end(out, at) : at + 1) {
    if (out[at] != ',') continue;
    const auto next = out.find_first_not_of(kJsonSpace, at + 1);
    if (next != std::string::npos && (out[next] == '}' || out[next] == ']')) out[at] = ' ';
  }
  return out;
}

Result<std::string> set_in_json(std::string_view text, const KeyPath& path,
                                const json::value& value) {
  const std::string plain = as_plain_json(text);
  const JsonStyle style(text, plain);
  if (trim(plain).empty()) {
    const bool in_mid_line = !text.empty() && !text.ends_with('\n') && text != kByteOrderMark;
    return set_in_json(cat(text, in_mid_line ? style.line_end : "", "{}", style.line_end), path,
                       value);
  }
  const JsonPlace place = find_place(plain, path);
  json::value nested = value;
  for (std::size_t i = path.size() - 1; i > place.depth; --i) {
    json::object outer;
    outer[path[i]] = std::move(nested);
    nested = std::move(outer);
  }
  if (!place.member) {
    return add_member(std::string(text), place.object, style, path[place.depth], nested);
  }
  const JsonMember& old = *place.member;
  if (has_comment(text, old.value, old.end)) return Error{cat(kCommentInTheWay)};
  return cat(text.substr(0, old.value), style.write(nested, indent_at(text, old.begin)),
             text.substr(old.end));
}

Result<std::string> remove_from_json(std::string_view text, const KeyPath& path) {
  const std::string plain = as_plain_json(text);
  std::string out(text);
  if (trim(plain).empty()) return out;
  const JsonPlace place = find_place(plain, path);
  if (!place.member || place.depth + 1 != path.size()) return out;
  const JsonMember& old = *place.member;
  if (has_comment(text, old.begin, old.end)) return Error{cat(kCommentInTheWay)};

  // One comma goes too: the member's own, or for the last member, the one before it.
  const std::string bare = without_comments(text);
  const std::size_t after = bare.find_first_not_of(kJsonSpace, old.end);
  const std::size_t before = bare.find_last_not_of(kJsonSpace, old.begin - 1);
  if (bare[after] == ',') out.erase(after, 1);
  // The line end before it must stay if it ends a comment that the rest would then join.
  const bool ends_line = contains("\r\n", out.substr(out.find_first_not_of(" \t", old.end), 1));
  const std::size_t begin =
      ends_line ? text.find_last_not_of(kJsonSpace, old.begin - 1) + 1 : old.begin;
  out.erase(begin, old.end - begin);
  if (bare[after] != ',' && bare[before] == ',') out.erase(before, 1);
  return out;
}

}  // namespace shim::install
