#include "app/options.h"

#include <algorithm>

#include "app/toolsets.h"
#include "codex/config/config_table.h"
#include "codex/config/credentials.h"
#include "codex/config/installation.h"
#include "os/files.h"
#include "tools/common/codex_kinds.h"

namespace shim::app {
namespace {

using codex::Settings;

Error wrong_flag(std::string_view name, const Error& why) {
  return {cat("the flag `--", name, "` ", why.message)};
}

/// Sets `out` from the flag's last value, if it was given.
template <class Out, class Parse>
Result<> read_flag(const CommandLine& line, std::string_view name, Out& out, Parse parse) {
  const auto text = line.last(name);
  if (!text) return {};
  auto value = parse(*text);
  if (!value) return wrong_flag(name, value.error());
  out = std::move(*value);
  return {};
}

Result<Words> parse_toolsets(std::string_view list) {
  const auto names = toolset_names();
  const auto one_name = mcp::position_in(names, names.size());
  Words chosen;
  for (const auto piece : split(list, ',')) {
    if (trim(piece).empty()) continue;
    const auto position = one_name.read(json::value(piece));
    if (!position) return position.error();
    const auto name = names[*position];
    if (std::count(chosen.begin(), chosen.end(), name) == 0) chosen.emplace_back(name);
  }
  if (chosen.empty()) return Error{"names no toolset"};
  return chosen;
}

Result<std::filesystem::path> parse_directory(std::string_view text) {
  auto path = os::resolve_path(text);
  if (!os::is_folder(path))
    return Error{cat("names ", path.string(), ", which is not a directory")};
  return path;
}

Result<> read_isolated_home(const CommandLine& line, std::optional<codex::IsolatedHome>& out) {
  if (line.has("exclude-mcp") && !line.has("isolated-home")) {
    return wrong_flag("exclude-mcp", {"needs `--isolated-home`"});
  }
  return read_flag(line, "isolated-home", out,
                   [&](std::string_view text) -> Result<codex::IsolatedHome> {
                     if (trim(text).empty()) return Error{"names no directory after its `=`"};
                     codex::IsolatedHome home{os::resolve_path(trim(text)), codex::main_home()};
                     for (const auto& list : line.all("exclude-mcp")) {
                       for (const auto name : split(list, ','))
                         home.excluded.push_back(lower(trim(name)));
                     }
                     if (const auto fit = home.check(); !fit) return fit.error();
                     return home;
                   });
}

Result<std::int64_t> parse_max_jobs(std::string_view text) {
  return mcp::integer(1, 100).read(json::value(text));
}

auto seconds_from(double least) {
  return
      [least](std::string_view text) { return tools::seconds(least, 1e8).read(json::value(text)); };
}

Result<> read_ceiling(const CommandLine& line, Options& options) {
  std::optional<protocol::SandboxMode> mode;
  if (auto read = read_flag(line, "max-sandbox", mode, codex::parse_sandbox); !read) return read;
  if (mode == protocol::SandboxMode::kDangerFullAccess) {
    return wrong_flag("max-sandbox", {"must be `read-only` or `workspace-write`"});
  }
  if (line.has("root") && mode != protocol::SandboxMode::kWorkspaceWrite) {
    return wrong_flag("root", {"needs `--max-sandbox workspace-write`"});
  }
  if (!mode) return {};
  options.ceiling = codex::Ceiling{*mode, {os::real_path(options.cwd)}};
  for (const auto& text : line.all("root")) {
    const auto root =
        trim(text).empty() ? Error{"names no directory"} : parse_directory(trim(text));
    if (!root) return wrong_flag("root", root.error());
    options.ceiling->roots.push_back(os::real_path(*root));
  }
  return {};
}

/// A later `-c` for a table would replace an earlier one's, so each flag names as deep a setting as
/// a dotted name can.
json::object by_dotted_name(const json::object& table, const std::string& prefix = "") {
  json::object settings;
  for (const auto& [name, value] : table) {
    const std::string dotted = cat(prefix, std::string_view(name));
    const auto has_dot = [](const auto& entry) { return contains(entry.key(), "."); };
    if (value.is_object() && std::ranges::none_of(value.get_object(), has_dot)) {
      for (const auto& below : by_dotted_name(value.get_object(), dotted + "."))
        settings[below.key()] = below.value();
    } else {
      settings[dotted] = value;
    }
  }
  return settings;
}

/// The layer that -c, --enable and --disable make. app-server gets them too, since it reports the
/// login and the config by its own settings.
Result<Settings> read_overrides(const CommandLine& line, const std::filesystem::path& cwd,
                                Words& app_server_flags) {
  Words assignments = line.all("config");
  for (const auto& name : line.all("enable"))
    assignments.push_back(cat("features.", trim(name), "=true"));
  for (const auto& name : line.all("disable"))
    assignments.push_back(cat("features.", trim(name), "=false"));

  json::object all;
  for (const auto& assignment : assignments) {
    const auto one = codex::parse_override(assignment);
    if (!one) return wrong_flag("config", one.error());
    codex::merge_into(all, *one);
    // These go to each thread in their typed form, which takes more spellings than config does.
    if (one->contains("approval_policy") || one->contains(codex::kSandboxSetting)) continue;
    // Other users can read a command line. Each thread is sent the credentials themselves.
    const json::object masked = codex::with_credentials_masked(*one);
    const Words flags =
        masked == *one ? Words{"-c", assignment} : codex::override_flags(by_dotted_name(masked));
    app_server_flags.insert(app_server_flags.end(), flags.begin(), flags.end());
  }
  // app-server would resolve a relative path from its home, so paths are made absolute. Writable
  // roots are not, since a relative one starts at each thread's own directory.
  json::object paths = codex::absolute_paths(all, cwd);
  paths.erase(codex::kWritableRootsSetting);
  std::ranges::move(codex::override_flags(paths), std::back_inserter(app_server_flags));
  codex::merge_into(all, codex::nested(paths));
  return Settings::from_config(all);
}

}  // namespace

std::filesystem::path Options::home() const {
  return isolated_home ? isolated_home->folder : codex::main_home();
}

Result<Options> read_options(const CommandLine& line) {
  Options options{.codex_bin = line.last("codex-bin"),
                  .events = !line.has("no-events"),
                  .id_in_text = line.has("id-in-text"),
                  .discover = line.has("discover"),
                  .cwd = os::resolve_path("."),
                  .given = line.flags};
  Settings typed{.model = line.last("model")};
  for (const auto& read :
       {read_flag(line, "tools", options.toolsets, parse_toolsets),
        read_isolated_home(line, options.isolated_home),
        read_flag(line, "idle-seconds", options.idle, seconds_from(0)),
        read_flag(line, "stall-seconds", options.stall, seconds_from(1)),
        read_flag(line, "max-jobs", options.max_jobs, parse_max_jobs),
        read_flag(line, "cd", options.cwd, parse_directory), read_ceiling(line, options),
        read_flag(line, "sandbox", typed.sandbox, codex::parse_sandbox),
        read_flag(line, "ask-for-approval", typed.approval, codex::parse_approval)}) {
    if (!read) return read.error();
  }

  if (line.has("strict-config")) options.app_server_flags.emplace_back("--strict-config");
  const auto overrides = read_overrides(line, options.cwd, options.app_server_flags);
  if (!overrides) return overrides.error();
  const auto name = line.last("profile");
  const auto settings = [flags = typed.over(*overrides), name,
                         ceiling = options.ceiling]() -> Result<Settings> {
    auto profile = name ? Settings::from_profile(codex::main_home(), trim(*name)) : Settings();
    if (!profile) return profile;
    Settings all = flags.over(std::move(*profile));
    all.profile_name.reset();
    const bool too_wide = ceiling && (ceiling->mode == protocol::SandboxMode::kReadOnly ||
                                      all.sandbox == protocol::SandboxMode::kDangerFullAccess);
    if (too_wide) all.sandbox = ceiling->mode;
    return all;
  };
  auto first = settings();
  if (!first) return first.error();
  options.settings = std::move(*first);
  if (name) options.reread_settings = settings;
  return options;
}

}  // namespace shim::app
