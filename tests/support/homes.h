#pragma once

#include "support/chatgpt.h"
#include "support/end_to_end.h"
#include "support/toy_mcp_server.h"

// What people have in their Codex homes. Each function adds one thing to a test's home, and a later
// `configure` keeps it. Call them before the server starts.
namespace shim::test {

inline constexpr const char* kGatewayKey = "gateway-key-5f1c9a7e";

/// Puts the scripted model behind the provider `gateway`, whose key is in the variable GATEWAY_KEY.
/// The model is the catalogue's default, which has code mode alone.
void use_gateway(EndToEnd& test);

/// Returns the setting that chooses Codex's own provider, which cannot work without a login. If
/// Codex made a request all the same, it would go to the scripted model as a proxy, and be refused.
std::string provider_that_needs_login(EndToEnd& test);

/// Adds an MCP server; see `toy_mcp_server`. The model calls its tools in the namespace
/// "mcp__NAME".
void add_mcp_server(EndToEnd& test, const ToyServer& server = {});

/// Adds a rule for the commands that begin with `words`. The decision is "allow", which runs them
/// outside the sandbox, "prompt" or "forbidden". A project's rule needs its `.codex` as `folder`.
void add_rule(const EndToEnd& test, const std::vector<std::string>& words,
              std::string_view decision, std::filesystem::path folder = {});

/// Marks as trusted every hook that Codex finds for the project.
void trust_hooks(EndToEnd& test);

/// Adds a hook that runs these shell commands on `event`, such as "PreToolUse", and marks it as
/// trusted. Each event can have one.
void add_hook(EndToEnd& test, std::string_view event, std::string_view commands);

/// Makes the default permissions a profile `guarded`, which extends `base` and may not read `path`.
void deny_read(EndToEnd& test, const std::filesystem::path& path,
               std::string_view base = ":workspace");

/// Gives this process, and those that it starts afterwards, an empty /etc/codex of their own until
/// the test ends. Returns the folder in which to write its requirements.toml or config.toml.
std::filesystem::path private_etc_codex(EndToEnd& test);

}  // namespace shim::test
