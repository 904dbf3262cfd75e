#include "codex/thread/last_config.h"

#include "base/text.h"
#include "codex/config/config_table.h"
#include "codex/sandbox/context.h"
#include "os/files.h"

namespace shim::codex {

std::string LastConfig::stamp(const std::filesystem::path& cwd) const {
  std::string all = cwd.string();
  for (const auto& folder : config_folders(home_, cwd)) {
    for (const char* name : {"config.toml", "managed_config.toml", "requirements.toml"})
      all += cat("\n", os::file_stamp(folder / name));
  }
  return all;
}

void LastConfig::keep(std::string stamp, const CodexConfig& config) {
  forget();
  // A start in a project that is no longer listed would mark it as trusted. So the list must come
  // from a file whose change we would see.
  const auto users = read_toml_file(home_ / "config.toml");
  if (config.refusal || table_in(config.settings.projects) !=
                            table_in(users ? users->if_contains("projects") : nullptr))
    return;
  stamp_ = std::move(stamp);
  config_ = config;
}

}  // namespace shim::codex
