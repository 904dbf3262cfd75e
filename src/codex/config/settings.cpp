#include "codex/config/settings.h"

#include "base/codec.h"
#include "base/text.h"
#include "base/utf8.h"
#include "codex/config/config_table.h"
#include "os/files.h"

namespace shim::codex {
namespace {

using protocol::AskForApproval;

Error not_one_of(std::string_view names, std::string_view text) {
  return {cat("must be one of ", names, ", not `", utf8::excerpt(text, 80), "`")};
}

/// Moves the string setting `name` out of `config` and into `out`.
template <class T, class Parse>
Result<> take_setting(json::object& config, std::string_view name, std::optional<T>& out,
                      Parse parse) {
  const auto* found = config.if_contains(name);
  if (found == nullptr) return {};
  Result<T> value =
      found->is_string() ? parse(found->get_string()) : Result<T>(decode_as<T>(*found));
  if (!value) return Error{cat("The setting `", name, "` is wrong: ", value.error().message, ".")};
  out = std::move(*value);
  config.erase(name);
  return {};
}

}  // namespace

Result<protocol::SandboxMode> parse_sandbox(std::string_view text) {
  auto mode = protocol::SandboxMode::parse(lower(trim(text)));
  if (mode.value != protocol::SandboxMode::kUnknown) return mode;
  return not_one_of("`read-only`, `workspace-write`, `danger-full-access`", text);
}

Result<AskForApproval> parse_approval(std::string_view text) {
  const std::string name = lower(trim(text));
  // Codex dropped `on-failure`, but skills still send it.
  const auto kind = name == "on-failure" ? AskForApproval::Kind(AskForApproval::Kind::kOnRequest)
                                         : AskForApproval::Kind::parse(name);
  if (kind.value != AskForApproval::Kind::kUnknown) return AskForApproval{kind};
  return not_one_of("`untrusted`, `on-request`, `never`", text);
}

AskForApproval never_ask() { return {AskForApproval::Kind(AskForApproval::Kind::kNever)}; }

Result<Settings> Settings::from_config(const json::object& overrides) {
  Settings layer;
  layer.config = nested(overrides);
  const auto as_name = [](std::string_view text) {
    return Result<std::string>(std::string(trim(text)));
  };
  for (const auto& taken :
       {take_setting(layer.config, "model", layer.model, as_name),
        take_setting(layer.config, kSandboxSetting, layer.sandbox, parse_sandbox),
        take_setting(layer.config, "approval_policy", layer.approval, parse_approval)}) {
    if (!taken) return taken.error();
  }
  // Within one layer, Codex lets a permission profile beat a sandbox mode.
  if (layer.config.contains(kPermissionsSetting)) layer.sandbox.reset();
  if (layer.model == "") layer.model.reset();
  return layer;
}

Result<Settings> Settings::from_profile(const std::filesystem::path& home, std::string_view name) {
  if (name.find_first_of("/\\:") != std::string_view::npos || name.starts_with(".")) {
    return Error{cat("The profile `", utf8::excerpt(name, 80),
                     "` is a path. Give the NAME of a NAME.config.toml in ", home.string(), ".")};
  }
  const auto path = home / cat(utf8::head(name, 200), ".config.toml");
  if (!os::path_exists(path)) {
    return Error{cat("The profile `", utf8::excerpt(name, 80), "` was not found: ", path.string(),
                     " does not exist.")};
  }
  const auto table = read_config_file(path);
  if (!table)
    return Error{cat("The profile `", name, "` is unusable: ", table.error().message, ".")};
  auto layer = from_config(*table);
  if (layer) layer->profile_name = name;
  return layer;
}

Settings Settings::over(Settings lower) const {
  // A permission profile is the other way to name a sandbox, and Codex lets a mode beat it.
  if (sandbox || config.contains(kPermissionsSetting)) lower.sandbox = sandbox;
  if (model) lower.model = model;
  if (approval) lower.approval = approval;
  if (profile_name) lower.profile_name = profile_name;
  merge_into(lower.config, config);
  return lower;
}

}  // namespace shim::codex
