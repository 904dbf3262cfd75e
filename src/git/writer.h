#pragma once

#include <filesystem>
#include <string>

#include "os/lock_table.h"

namespace shim::git {

/// While it lives, it tells all of our processes that share `state_folder` that something may be
/// writing in the working tree at `root`. It keeps nobody out. Use it on the event loop's thread.
class Writer {
public:
  Writer(const std::filesystem::path& state_folder, const std::filesystem::path& root);
  Writer(const Writer&) = delete;
  Writer& operator=(const Writer&) = delete;
  ~Writer();

  /// Whether the tree has had another writer at any time since this one began.
  bool overlapped() const;

private:
  bool others_are_active() const;

  const os::LockTable* table_;
  /// Holds the token of the tree's newest writer, so that one who came and went is noticed.
  std::filesystem::path newest_;
  std::string token_;
  std::string slot_;
  os::LockTable::Lock lock_;
  bool had_others_at_start_ = false;
};

}  // namespace shim::git
