#pragma once

#include "install/entry.h"

// Finds the entries that clients would find, by reading their files. It runs no program: a client's
// own listing starts each server, and does not show where one argument ends.
namespace shim::install {

/// A config file that exists, but whose entries are unknown.
struct UnreadableFile {
  std::filesystem::path path;
  Error error;
  /// Whether its text suggests an entry of the removed server or of this one.
  bool may_hold_entry = false;
};

/// What one client has.
struct Registry {
  /// Where a new entry goes.
  Place new_place;
  /// Every server, of any kind.
  std::vector<Entry> entries;
  std::vector<UnreadableFile> unreadable;
};

/// Reads the user's files, and the project files that apply in `directory`.
Registry read_registry(const Client& client, const std::filesystem::path& directory);

/// A file that does not exist is empty.
Result<std::string> read_config_text(const std::filesystem::path& path);

/// What the file holds at `place` now.
std::optional<json::object> read_entry(const Place& place);

}  // namespace shim::install
