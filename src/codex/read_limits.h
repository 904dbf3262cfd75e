#pragma once

#include "codex/protocol.h"

// A sandbox mode reads the whole disk, and so would lift what the user's permission profile hides.
namespace shim::codex {

/// What a permission profile keeps commands from reading.
struct ReadLimits {
  /// Whether all else may be read. If not, `entries` name what may be.
  bool reads_the_rest = true;
  /// As in a profile's `filesystem`, with no right to write.
  json::object entries;

  /// `profiles` is the `permissions` table of a config.
  static ReadLimits of(const json::object& profiles, std::string_view name);

  bool none() const { return reads_the_rest && entries.empty(); }

  /// A permission profile that gives `policy` within these limits.
  json::object profile_for(const protocol::SandboxPolicy& policy) const;
};

}  // namespace shim::codex
