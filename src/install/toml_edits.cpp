#include <algorithm>
#include <cctype>

#include "base/text.h"
#include "codex/config/config_toml.h"
#include "install/text_edits.h"

namespace shim::install {
namespace {

/// A table's header, or a key with its value, which may be a member of an inline table.
struct Statement {
  /// From the top of the file.
  KeyPath path;
  /// How many of those keys the table around it gives. For a header, all of them.
  std::size_t table_depth = 0;
  /// Its whole lines, or in an inline table, the member with the character that ends it.
  std::size_t begin = 0;
  std::size_t end = 0;
  std::size_t value = 0;
  std::size_t value_end = 0;
  /// A comment above the statement does not count.
  std::size_t first_comment = std::string_view::npos;

  bool is_header() const { return table_depth == path.size(); }
};

bool leads_to(const KeyPath& start, const KeyPath& path) {
  return start.size() <= path.size() && std::equal(start.begin(), start.end(), path.begin());
}

/// The position after the string that opens at `at`.
std::size_t toml_string_end(std::string_view text, std::size_t at) {
  const char mark = text[at];
  const std::string marks(text.substr(at, 3) == std::string(3, mark) ? 3 : 1, mark);
  for (at += marks.size(); at < text.size() && !text.substr(at).starts_with(marks);) {
    at += mark == '"' && text[at] == '\\' ? 2 : 1;
  }
  // A string in three marks may end in one or two more.
  return std::min(marks.size() == 1 ? at + 1 : text.find_first_not_of(mark, at), text.size());
}

/// The keys in a line such as `[a."b c"]` or `a.b = 0`, as the parser reads them.
KeyPath keys_of(std::string_view line) {
  KeyPath keys;
  const auto parsed = codex::parse_toml(line);
  for (const auto* table = parsed ? &*parsed : nullptr; table != nullptr && !table->empty();
       table = table->begin()->value().if_object()) {
    keys.emplace_back(table->begin()->key());
  }
  return keys;
}

/// Finds the extent of the statement from `begin` to one of the characters in `ends`. A line may
/// hold none.
Statement scan_statement(std::string_view text, std::size_t begin, std::string_view ends) {
  Statement found{.begin = begin};
  int depth = 0;
  std::size_t at = begin;
  while (at < text.size() && (depth > 0 || !contains(ends, text.substr(at, 1)))) {
    const char c = text[at];
    if (c == '#') {
      if (found.value_end != 0) found.first_comment = std::min(found.first_comment, at);
      at = std::min(text.find('\n', at), text.size());
      continue;
    }
    if (c == '[' || c == '{') ++depth;
    if (c == ']' || c == '}') --depth;
    if (c == '=' && found.value == 0) found.value = text.find_first_not_of(" \t", at + 1);
    at = c == '"' || c == '\'' ? toml_string_end(text, at) : at + 1;
    if (c != ' ' && c != '\t' && c != '\r' && c != '\n') found.value_end = at;
  }
  found.end = std::min(at + 1, text.size());
  return found;
}

/// Sets the path of a statement that stands in `table`.
void set_path(Statement& one, std::string_view text, const KeyPath& table) {
  one.path = table;
  one.table_depth = table.size();
  if (one.value == 0) return;
  for (auto& key : keys_of(cat(text.substr(one.begin, one.value - one.begin), "0"))) {
    one.path.push_back(std::move(key));
  }
}

std::vector<Statement> statements_of(std::string_view text) {
  std::vector<Statement> all;
  KeyPath table;
  for (std::size_t at = text.starts_with(kByteOrderMark) ? 3 : 0; at < text.size();) {
    Statement one = scan_statement(text, at, "\n");
    at = one.end;
    if (one.value_end == 0) continue;
    if (one.value == 0) table = keys_of(text.substr(one.begin, one.value_end - one.begin));
    set_path(one, text, table);
    all.push_back(std::move(one));
  }
  return all;
}

/// The members of the inline table that is the value of `holder`.
std::vector<Statement> members_of(std::string_view text, const Statement& holder) {
  std::vector<Statement> all;
  for (std::size_t at = holder.value + 1; at < holder.value_end;) {
    Statement one = scan_statement(text, text.find_first_not_of(" \t\r\n", at), ",}");
    at = one.end;
    if (one.value == 0) continue;
    set_path(one, text, holder.path);
    all.push_back(std::move(one));
  }
  return all;
}

/// The keys of `path` from `first` on, with dots between.
std::string dotted(const KeyPath& path, std::size_t first = 0) {
  const auto is_bare = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c == '-'; };
  std::vector<std::string> keys;
  for (std::size_t i = first; i < path.size(); ++i) {
    const bool bare = !path[i].empty() && std::ranges::all_of(path[i], is_bare);
    keys.push_back(bare ? path[i] : to_json(json::value(path[i])));
  }
  return join(keys, ".");
}

/// JSON's strings, numbers and booleans are TOML's too.
std::string inline_toml(const json::value& value) {
  std::vector<std::string> parts;
  if (const auto* array = value.if_array()) {
    for (const auto& element : *array) parts.push_back(inline_toml(element));
    return cat("[", join(parts, ", "), "]");
  }
  if (!value.is_object()) return to_json(value);
  for (const auto& each : value.get_object()) {
    parts.push_back(cat(dotted({std::string(each.key())}), " = ", inline_toml(each.value())));
  }
  return cat("{ ", join(parts, ", "), " }");
}

std::string replaced(std::string_view text, std::size_t begin, std::size_t end,
                     std::string_view part) {
  return cat(text.substr(0, begin), part, text.substr(end));
}

/// Sets `path`, which is the key of `holder` or lies in its inline table.
Result<std::string> set_within(std::string_view text, const Statement& holder, const KeyPath& path,
                               const json::value& value) {
  if (holder.path == path || text[holder.value] != '{') {
    if (holder.first_comment < holder.value_end) return Error{cat(kCommentInTheWay)};
    return replaced(text, holder.value, holder.value_end, inline_toml(value));
  }
  const auto members = members_of(text, holder);
  for (const auto& each : members) {
    if (leads_to(each.path, path)) return set_within(text, each, path, value);
  }
  const std::size_t at = members.empty() ? holder.value + 1 : members.back().value_end;
  return replaced(text, at, at,
                  cat(members.empty() ? "" : ", ", dotted(path, holder.path.size()), " = ",
                      inline_toml(value)));
}

/// Removes `path`, which lies in the inline table of `holder`.
Result<std::string> remove_within(std::string_view text, const Statement& holder,
                                  const KeyPath& path) {
  if (text[holder.value] != '{') return std::string(text);
  if (holder.first_comment < holder.value_end) return Error{cat(kCommentInTheWay)};
  const auto members = members_of(text, holder);
  for (auto one = members.begin(); one != members.end(); ++one) {
    if (leads_to(path, one->path)) {
      // One comma goes too: the member's own, or for the last member, the one before it.
      const bool is_last = one + 1 == members.end();
      const bool is_only = members.size() == 1;
      const std::size_t begin = is_last && !is_only ? one[-1].value_end : one->begin;
      const std::size_t end = is_only   ? holder.value_end - 1
                              : is_last ? one->value_end
                                        : one[1].begin;
      // With dotted keys, an entry has several members.
      return remove_from_toml(replaced(text, begin, end, ""), path);
    }
    if (leads_to(one->path, path)) return remove_within(text, *one, path);
  }
  return std::string(text);
}

std::string with_lines(std::string_view text, std::size_t at, std::string_view lines) {
  const bool in_mid_line = at > 0 && text[at - 1] != '\n';
  return replaced(text, at, at, cat(in_mid_line ? line_end_of(text) : "", lines));
}

}  // namespace

Result<std::string> set_in_toml(std::string_view text, const KeyPath& path,
                                const json::value& value) {
  const auto line_end = line_end_of(text);
  const KeyPath parent(path.begin(), path.end() - 1);
  std::optional<Statement> sibling;
  for (const auto& each : statements_of(text)) {
    if (!each.is_header() && leads_to(each.path, path)) {
      return set_within(text, each, path, value);
    }
    if (leads_to(parent, each.path) && each.table_depth <= parent.size()) sibling = each;
  }
  if (sibling) {
    return with_lines(text, sibling->end,
                      cat(dotted(path, sibling->table_depth), " = ", inline_toml(value), line_end));
  }
  std::string table = cat(text.empty() ? "" : line_end, "[", dotted(path), "]", line_end);
  if (const auto* members = value.if_object()) {
    for (const auto& each : *members) {
      table += cat(dotted({std::string(each.key())}), " = ", inline_toml(each.value()), line_end);
    }
  }
  return with_lines(text, text.size(), table);
}

Result<std::string> remove_from_toml(std::string_view text, const KeyPath& path) {
  std::string out;
  std::size_t kept = 0;
  for (const auto& each : statements_of(text)) {
    if (leads_to(path, each.path)) {
      if (each.first_comment < each.end) return Error{cat(kCommentInTheWay)};
      out += text.substr(kept, each.begin - kept);
      kept = each.end;
      // The empty line that sets a table apart goes with it.
      const auto line_end = line_end_of(text);
      if (each.is_header() && out.ends_with(cat("\n", line_end))) {
        out.resize(out.size() - line_end.size());
      }
    } else if (!each.is_header() && leads_to(each.path, path)) {
      return remove_within(text, each, path);
    }
  }
  return cat(out, text.substr(kept));
}

}  // namespace shim::install
