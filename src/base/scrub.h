#pragma once

#include <string>
#include <string_view>

// Cleaning of text that another program wrote, before it reaches a result or a log.
namespace shim {

/// Without terminal escape sequences.
std::string without_ansi(std::string_view text);

/// Whether a setting of this name holds a credential, as `api_key` and `GITHUB_TOKEN` do.
bool is_secret_name(std::string_view name);

/// With `***` for what looks like a credential: an API key, a bearer token, the password in a URL,
/// the value after a secret name or flag, or a setting that Codex quotes in an error.
std::string without_secrets(std::string_view whole);

}  // namespace shim
