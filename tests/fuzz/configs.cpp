// Bytes from a config file of Codex or of a client, from hooks or rules, or from a `-c` flag.

#include <fstream>

#include "codex/config/borrowed_hooks.h"
#include "codex/config/borrowed_limits.h"
#include "codex/config/borrowed_rules.h"
#include "codex/config/config_table.h"
#include "codex/config/config_toml.h"
#include "codex/config/credentials.h"
#include "codex/config/settings.h"
#include "codex/config/trust.h"
#include "fuzz/target.h"
#include "install/config_text.h"
#include "support/scratch_folder.h"

namespace shim::test {
namespace {

void use_as_codex_config(const json::object& config) {
  static_cast<void>(codex::Settings::from_config(config));
  codex::absolute_paths(config, "/home");
  codex::borrowed_limits(config, {});
  codex::borrowed_limits(config, config);
  codex::without_credentials_of(codex::credentials_in(config), config, codex::Match::kSameValue);
  codex::override_flags(codex::with_credentials_masked(config));
}

void use_as_main_home(std::string_view text) {
  static const ScratchFolder home;
  std::filesystem::create_directory(home.folder / "rules");
  const auto config = codex::parse_toml(text);
  const json::object settings = config ? *config : json::object();
  std::ofstream(home.folder / "config.toml") << (config ? text : "");
  std::ofstream(home.folder / "hooks.json") << (config ? "{}" : text);
  static_cast<void>(codex::borrowed_hooks({home.folder}, settings, settings));
  codex::trusted_config_folders(settings, home.folder);
  std::ofstream(home.folder / "rules/default.rules") << text;
  require(codex::restricting_rules(home.folder).has_value());
}

void edit_as_client_config(install::Syntax syntax, std::string_view text) {
  const install::KeyPath path{"servers", "codex"};
  const json::object entry{{"command", "a \"b\""}, {"args", json::array{"c"}}};
  static_cast<void>(install::with_entry(syntax, text, path, std::nullopt));
  const auto added = install::with_entry(syntax, text, path, entry);
  if (!added) return;
  const auto config = install::parse_config(syntax, *added);
  require(config && install::object_at(*config, path) != nullptr);
  // A second installation changes no byte.
  const auto again = install::with_entry(syntax, *added, path, entry);
  require(again && *again == *added);
}

}  // namespace

void fuzz(std::string_view input) {
  if (const auto config = codex::parse_override(input)) use_as_codex_config(*config);
  if (const auto config = codex::parse_toml(input)) use_as_codex_config(*config);
  use_as_main_home(input);
  using install::Syntax;
  for (const auto syntax : {Syntax::kJson, Syntax::kJsonc, Syntax::kToml}) {
    edit_as_client_config(syntax, input);
  }
}

}  // namespace shim::test
