#pragma once

#include <filesystem>
#include <optional>
#include <string_view>
#include <vector>

#include "base/json.h"

// Overrides of config.toml, held as one nested JSON object.
namespace shim::codex {

inline constexpr const char* kWritableRootsSetting = "sandbox_workspace_write.writable_roots";

/// `overrides` in the nested form: dotted names become tables, nulls are dropped, and whole numbers
/// become integers, since Codex refuses `1E2` for one.
json::object nested(const json::object& overrides);

/// Lays `upper` over `table`. Tables merge; anything else is replaced.
void merge_into(json::object& table, const json::object& upper);

/// The table that `value` holds; empty if it holds none.
json::object table_in(const json::value* value);
json::object table_in(const std::optional<json::value>& value);

/// The array that `value` holds; empty if it holds none.
json::array array_in(const json::value* value);

/// The value at a dotted name, or null.
const json::value* find_setting(const json::object& table, std::string_view dotted_name);

/// The settings of a config file in `folder` that hold paths, by dotted name and made absolute.
json::object absolute_paths(const json::object& table, const std::filesystem::path& folder);

/// One `-c` flag for each member of `settings`, whose name may be dotted.
std::vector<std::string> override_flags(const json::object& settings);

/// The `.codex` folders, there or not, that may hold a project's settings for `cwd`.
std::vector<std::filesystem::path> project_config_folders(const std::filesystem::path& cwd);

/// A config file, with its relative paths made absolute: as overrides they would start elsewhere.
Result<json::object> read_config_file(const std::filesystem::path& path);

Result<json::object> read_toml_file(const std::filesystem::path& path);

/// The config.toml of a home or of a project's `.codex` folder; empty if there is none.
Result<json::object> read_config_in(const std::filesystem::path& folder);

/// `name=value`, read as Codex reads `-c`: the value is TOML, or else a plain string.
Result<json::object> parse_override(std::string_view assignment);

}  // namespace shim::codex
