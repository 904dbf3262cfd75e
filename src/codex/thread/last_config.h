#pragma once

#include <filesystem>
#include <string>

#include "codex/server/codex_config.h"

namespace shim::codex {

/// The config that Codex last gave, so that the next thread can start while Codex is asked again.
/// An administrator's settings need not come from files, so only that answer can confirm it.
class LastConfig {
public:
  explicit LastConfig(std::filesystem::path home) : home_(std::move(home)) {}

  /// Text that changes with the directory, and with each file that may configure Codex there.
  std::string stamp(const std::filesystem::path& cwd) const;

  /// Null unless a config was kept under this stamp.
  const CodexConfig* find(const std::string& stamp) const {
    return !stamp.empty() && stamp == stamp_ ? &config_ : nullptr;
  }

  /// `stamp` must have been taken before Codex was asked.
  void keep(std::string stamp, const CodexConfig& config);
  void forget() { stamp_.clear(); }

private:
  std::filesystem::path home_;
  std::string stamp_;
  CodexConfig config_;
};

}  // namespace shim::codex
