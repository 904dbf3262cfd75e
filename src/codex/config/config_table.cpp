#include "codex/config/config_table.h"

#include <cmath>

#include "base/text.h"
#include "os/files.h"

namespace shim::codex {
namespace {

/// Bounds the nesting that a name full of dots can cause.
constexpr int kMostSegments = 32;

json::value cleaned(const json::value& value) {
  constexpr double kLargestExact = 9007199254740992.0;
  if (const auto* real = value.if_double()) {
    const bool whole = *real == std::floor(*real) && std::abs(*real) <= kLargestExact;
    return whole ? json::value(static_cast<std::int64_t>(*real)) : value;
  }
  json::value out;
  if (const auto* array = value.if_array()) {
    auto& elements = out.emplace_array();
    for (const auto& element : *array) {
      if (!element.is_null()) elements.push_back(cleaned(element));
    }
  } else if (const auto* table = value.if_object()) {
    auto& members = out.emplace_object();
    for (const auto& entry : *table) {
      if (!entry.value().is_null()) members[entry.key()] = cleaned(entry.value());
    }
  } else {
    out = value;
  }
  return out;
}

json::object& table_at(json::value& slot) {
  return slot.is_object() ? slot.get_object() : slot.emplace_object();
}

void merge_value(json::value& slot, const json::value& upper) {
  if (upper.is_object()) return merge_into(table_at(slot), upper.get_object());
  slot = upper;
}

json::value anchored(const json::value& value, const std::filesystem::path& folder) {
  if (value.is_string()) return json::value(os::resolve_path(value.get_string(), folder).string());
  json::value out = value;
  if (auto* list = out.if_array()) {
    for (auto& element : *list) element = anchored(element, folder);
  }
  return out;
}

/// JSON differs from inline TOML only in how it writes a table.
std::string to_toml(const json::value& value) {
  std::vector<std::string> parts;
  if (const auto* table = value.if_object()) {
    for (const auto& [name, entry] : *table)
      parts.push_back(cat(to_json(json::value(name)), "=", to_toml(entry)));
    return cat("{", join(parts, ","), "}");
  }
  if (!value.is_array()) return to_json(value);
  for (const auto& element : value.get_array()) parts.push_back(to_toml(element));
  return cat("[", join(parts, ","), "]");
}

}  // namespace

json::object nested(const json::object& overrides) {
  json::object root;
  for (const auto& entry : overrides) {
    if (entry.value().is_null()) continue;
    json::object* table = &root;
    std::string_view name = trim(entry.key());
    for (int depth = 1; depth < kMostSegments && contains(name, "."); ++depth) {
      const auto dot = name.find('.');
      table = &table_at((*table)[name.substr(0, dot)]);
      name.remove_prefix(dot + 1);
    }
    merge_value((*table)[name], cleaned(entry.value()));
  }
  return root;
}

void merge_into(json::object& table, const json::object& upper) {
  for (const auto& entry : upper) merge_value(table[entry.key()], entry.value());
}

json::object table_in(const json::value* value) {
  return value != nullptr && value->is_object() ? value->get_object() : json::object();
}

json::object table_in(const std::optional<json::value>& value) {
  return table_in(value ? &*value : nullptr);
}

json::array array_in(const json::value* value) {
  return value != nullptr && value->is_array() ? value->get_array() : json::array();
}

json::object absolute_paths(const json::object& table, const std::filesystem::path& folder) {
  std::vector<std::string> names{kWritableRootsSetting, "sqlite_home"};
  for (const auto& entry : table) {
    const std::string_view name = entry.key();
    for (const std::string_view ending : {"_file", "_json", "_dir"}) {
      if (name.ends_with(ending)) names.emplace_back(name);
    }
  }
  if (const auto* roles = table.if_contains("agents"); roles != nullptr && roles->is_object()) {
    for (const auto& role : roles->get_object()) {
      names.push_back(cat("agents.", std::string_view(role.key()), ".config_file"));
    }
  }
  json::object paths;
  for (const auto& name : names) {
    if (const auto* value = find_setting(table, name)) paths[name] = anchored(*value, folder);
  }
  return paths;
}

std::vector<std::string> override_flags(const json::object& settings) {
  std::vector<std::string> flags;
  for (const auto& [name, value] : settings) {
    flags.insert(flags.end(), {"-c", cat(std::string_view(name), "=", to_toml(value))});
  }
  return flags;
}

std::vector<std::filesystem::path> project_config_folders(const std::filesystem::path& cwd) {
  std::vector<std::filesystem::path> folders;
  for (auto folder = cwd; folder.has_relative_path(); folder = folder.parent_path()) {
    folders.push_back(folder / ".codex");
  }
  return folders;
}

Result<json::object> read_config_file(const std::filesystem::path& path) {
  auto table = read_toml_file(path);
  if (table) merge_into(*table, nested(absolute_paths(*table, path.parent_path())));
  return table;
}

Result<json::object> read_config_in(const std::filesystem::path& folder) {
  const auto path = folder / "config.toml";
  return os::path_exists(path) ? read_toml_file(path) : json::object();
}

const json::value* find_setting(const json::object& table, std::string_view dotted_name) {
  const auto dot = dotted_name.find('.');
  const auto* found = table.if_contains(dotted_name.substr(0, dot));
  if (found == nullptr || dot == std::string_view::npos) return found;
  return found->is_object() ? find_setting(found->get_object(), dotted_name.substr(dot + 1))
                            : nullptr;
}

}  // namespace shim::codex
