#pragma once

#include "base/json.h"

// The credentials among overrides of config.toml: a setting with a secret's name, a header, a query
// value, an environment value, or a URL or an argument that holds a secret.
namespace shim::codex {

/// The credentials alone, in their places. A provider or a server whose address or arguments hold
/// one counts whole, because the rest of it would not work, or would reach another host.
json::object credentials_in(const json::object& overrides);

/// `overrides` less each credential that `source` also sets: with any value, or only with the same.
enum class Match { kAnyValue, kSameValue };
json::object without_credentials_of(const json::object& source, json::object overrides,
                                    Match match);

/// `overrides` in a form that a command line may show. It keeps every provider and server, so that
/// Codex can load a config that refers to them.
json::object with_credentials_masked(const json::object& overrides);

}  // namespace shim::codex
