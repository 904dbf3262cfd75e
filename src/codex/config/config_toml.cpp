#include "codex/config/config_toml.h"

#include <sstream>

#include "base/text.h"
#include "codex/config/config_table.h"
#include "codex/config/toml_library.h"
#include "os/files.h"

namespace shim::codex {
namespace {

json::value from_toml(const toml::node& node) {
  return node.visit([](const auto& content) {
    json::value out;
    if constexpr (toml::is_table<decltype(content)>) {
      auto& members = out.emplace_object();
      for (const auto& [key, value] : content) members[key.str()] = from_toml(value);
    } else if constexpr (toml::is_array<decltype(content)>) {
      auto& elements = out.emplace_array();
      for (const auto& element : content) elements.push_back(from_toml(element));
    } else if constexpr (toml::is_chronological<decltype(content)>) {
      std::ostringstream text;
      text << *content;
      out = text.str();
    } else {
      out = *content;
    }
    return out;
  });
}

}  // namespace

Result<json::object> parse_toml(std::string_view text) {
  const auto parsed = toml::parse(text);
  if (parsed) return std::move(from_toml(parsed.table()).get_object());
  // The library's description may quote the text, which may hold secrets.
  const auto& at = parsed.error().source().begin;
  return Error{cat(at.line, ":", at.column, " is not valid TOML")};
}

Result<json::object> read_toml_file(const std::filesystem::path& path) {
  const auto text = os::read_file(path);
  if (!text) return text.error();
  auto parsed = parse_toml(*text);
  if (!parsed) return Error{cat(path.string(), ":", parsed.error().message)};
  return parsed;
}

Result<json::object> parse_override(std::string_view assignment) {
  const auto equals = assignment.find('=');
  const auto name = trim(assignment.substr(0, equals));
  if (equals == std::string_view::npos || name.empty())
    return Error{"must have the form key=value"};
  auto text = trim(assignment.substr(equals + 1));

  json::object override;
  if (const auto parsed = toml::parse(std::string_view(cat("value = ", text)))) {
    override[name] = from_toml(*parsed.table().get("value"));
  } else {
    const auto first = std::min(text.find_first_not_of("\"'"), text.size());
    text.remove_prefix(first);
    override[name] = text.substr(0, text.find_last_not_of("\"'") + 1);
  }
  return nested(override);
}

}  // namespace shim::codex
