#include "codex/known_configs.h"

#include "base/text.h"
#include "codex/sandbox.h"
#include "os/files.h"

namespace shim::codex {

std::string KnownConfigs::stamp_for(const std::filesystem::path& cwd) const {
  std::string stamp = os::file_stamp(home_ / "config.toml");
  for (auto folder = cwd; folder.has_relative_path(); folder = folder.parent_path()) {
    stamp += cat(",", os::file_stamp(folder / ".codex" / "config.toml"));
  }
  return stamp;
}

const protocol::Config* KnownConfigs::find(const std::filesystem::path& cwd) const {
  const auto known = known_.find(cwd.string());
  const bool current = known != known_.end() && known->second.stamp == stamp_for(cwd);
  return current ? &known->second.config : nullptr;
}

Pending KnownConfigs::read(AppServerClient& client, const std::filesystem::path& cwd, Done done) {
  protocol::ConfigReadParams params;
  if (!cwd.empty()) params.cwd = cwd.string();
  params.include_layers = true;
  return client.request(
      params, [this, cwd, stamp = stamp_for(cwd), done = std::move(done)](auto response) {
        if (!response) return done(response.error());
        Known& known = known_[cwd.string()] = {stamp, config_in_effect(std::move(*response))};
        done(&known.config);
      });
}

}  // namespace shim::codex
