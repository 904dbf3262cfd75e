#pragma once

#include <filesystem>

#include "codex/config/thread_defaults.h"
#include "codex/sandbox/requirements.h"
#include "codex/server/app_server_client.h"

namespace shim::codex {

/// Codex's own config for one directory, before any thread's overrides. It holds secrets.
struct CodexConfig {
  /// Of `sandbox_mode` and `default_permissions`, only the one that counts is set.
  protocol::Config settings;
  /// Every setting, with those that the manifest has no name for.
  json::object table;
  Requirements requirements;
  /// Set if Codex refused the files, and this is only what the user's config.toml says.
  std::optional<Failure> refusal;
  /// Codex's answers as they came. If two configs have the same, they are equal.
  json::array answers;

  /// The table that a thread in `cwd` with the overrides `own` gets, launch flags included.
  OrFailure<json::object> for_thread(const ThreadDefaults& defaults,
                                     const std::filesystem::path& cwd,
                                     const json::object& own = {}) const;
};

/// Reads the answer to a `config/read` that asked for the layers.
bool decode(const json::value& value, CodexConfig& out, const Path& path);

struct ConfigRequest : protocol::ConfigReadParams {};

template <>
struct ReadAs<ConfigRequest> {
  using Response = CodexConfig;
};

/// The answer to `configRequirements/read`.
struct PolicyAnswer : protocol::ConfigRequirementsReadResponse {
  json::value whole;
};

bool decode(const json::value& value, PolicyAnswer& out, const Path& path);

template <>
struct ReadAs<protocol::method::ConfigRequirementsRead> {
  using Response = PolicyAnswer;
};

/// Codex refuses to read files that only a thread's overrides make whole, such as a project's
/// change to an MCP server that a profile defines. This reads the user's file in their place. If
/// the files are broken after all, Codex refuses the thread too.
OrFailure<CodexConfig> read_from_disk(const std::filesystem::path& home,
                                      const std::filesystem::path& cwd, const Failure& refusal);

}  // namespace shim::codex
