#include "support/homes.h"

#include <sys/mount.h>

#include <fstream>

#include "support/mounts.h"

namespace shim::test {
namespace {

namespace fs = std::filesystem;

std::string toml_string(std::string_view text) { return to_json(json::value(text)); }

/// Shows `folder` as /etc/codex. The machine's /etc may have no such folder to mount on, and must
/// not get one, so a read-only overlay on /etc supplies it.
class EtcCodex {
public:
  explicit EtcCodex(const fs::path& folder) {
    const fs::path layer = folder.parent_path() / "etc-layer";
    fs::create_directories(layer / "codex");
    fs::create_directories(folder);
    mount_privately("overlay", "/etc", "overlay", 0, cat("lowerdir=", layer.string(), ":/etc"));
    mount_privately(folder, "/etc/codex", nullptr, MS_BIND);
  }
  EtcCodex(const EtcCodex&) = delete;
  EtcCodex& operator=(const EtcCodex&) = delete;
  ~EtcCodex() { ::umount2("/etc", MNT_DETACH); }
};

}  // namespace

// Codex runs a hook only if the config holds its hash, which Codex alone can work out.
void trust_hooks(EndToEnd& test) {
  McpClient codex(test.loop);
  must(codex.start(test.command({.flags = {"app-server"}, .program = codex_program()})));
  must(codex.request("initialize",
                     json_object(R"({"clientInfo": {"name": "test", "version": "1"}})")));
  const auto listed = must(codex.request("hooks/list", json::object()));
  for (const auto& hook : listed.at_pointer("/data/0/hooks").as_array()) {
    test.keep_settings(cat("hooks.state.", to_json(hook.at("key")),
                           ".trusted_hash = ", to_json(hook.at("currentHash"))));
  }
  BOOST_REQUIRE(codex.close());
}

void use_gateway(EndToEnd& test) {
  test.drop_setting("model");
  test.keep_settings(cat(R"(model_provider = "gateway"
model_providers.gateway.name = "Company gateway"
model_providers.gateway.env_key = "GATEWAY_KEY"
model_providers.gateway.request_max_retries = 0
model_providers.gateway.stream_max_retries = 0
model_providers.gateway.base_url = )",
                         toml_string(test.model.url())));
  test.environment["GATEWAY_KEY"] = kGatewayKey;
}

std::string provider_that_needs_login(EndToEnd& test) {
  test.environment["HTTPS_PROXY"] = test.model.url();
  return "model_provider = \"openai\"";
}

void add_mcp_server(EndToEnd& test, const ToyServer& server) {
  test.keep_settings(toy_mcp_server(test.home.root, server));
}

void add_rule(const EndToEnd& test, const std::vector<std::string>& words,
              std::string_view decision, fs::path folder) {
  if (folder.empty()) folder = test.home.codex_home;
  fs::create_directories(folder / "rules");
  std::ofstream(folder / "rules/default.rules", std::ios::app)
      << "prefix_rule(pattern = " << to_json(json::array(words.begin(), words.end()))
      << ", decision = " << toml_string(decision) << ")\n";
}

void add_hook(EndToEnd& test, std::string_view event, std::string_view commands) {
  const auto program = write_script(test.home.root / cat("hook-", event), commands);
  test.keep_settings(cat("hooks.", event, R"( = [{hooks = [{type = "command", command = )",
                         toml_string(program.string()), "}]}]"));
  trust_hooks(test);
}

void deny_read(EndToEnd& test, const fs::path& path, std::string_view base) {
  test.keep_settings(
      cat("default_permissions = \"guarded\"\npermissions.guarded.extends = ", toml_string(base),
          "\npermissions.guarded.filesystem.", toml_string(path.string()), " = \"deny\""));
}

fs::path private_etc_codex(EndToEnd& test) {
  fs::path folder = test.home.root / "etc-codex";
  test.own<EtcCodex>(folder);
  return folder;
}

}  // namespace shim::test
