#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string_view>

#include "base/result.h"

namespace shim::os {

/// Named locks between processes, as byte ranges of one empty file. The system frees a process's
/// locks however it ends, and there is nothing to clean up.
/// A process must open each file once: its locks do not exclude each other, and closing any
/// descriptor of the file drops them all.
class LockTable {
public:
  /// Held until its last copy is destroyed; null if not held.
  using Lock = std::shared_ptr<const void>;

  static Result<LockTable> open(const std::filesystem::path& path);

  /// Null if another process holds the lock. It never waits.
  Lock try_lock(std::string_view name) const;

  bool held_elsewhere(std::string_view name) const;

private:
  struct File;

  explicit LockTable(std::shared_ptr<const File> file) : file_(std::move(file)) {}

  /// FNV-1a, cut to fit a file offset. Every release must agree on it.
  static constexpr std::int64_t offset_of(std::string_view name) {
    std::uint64_t hash = 0xcbf29ce484222325;
    for (const char byte : name) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
    return static_cast<std::int64_t>(hash >> 2U);
  }

  std::shared_ptr<const File> file_;
};

}  // namespace shim::os
