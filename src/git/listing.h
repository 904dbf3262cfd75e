#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "git/repository.h"
#include "git/task.h"
#include "os/file_tree.h"

// Which files belong to a working tree, as git sees it.
namespace shim::git {

struct ListedFile {
  /// Relative to the outermost root, with `/` between its parts.
  std::string path;
  /// The object that the index has for it; empty if there is none that can be relied on.
  std::string blob;
  /// Which of the listing's repositories has that object.
  std::size_t repository = 0;
  /// What the index recorded of the file when it had the content of that object.
  std::int64_t modified = 0;
  std::int64_t changed = 0;
  std::int64_t size = 0;
};

/// The outermost repository's index at one moment.
struct IndexState {
  os::FileInfo file;
  std::vector<std::string> submodules;
};

struct Listing {
  /// The outermost one, then its submodules and the other repositories inside it.
  std::vector<Repository> repositories;
  /// Tracked and untracked files, sorted by path. Some may not exist.
  std::deque<ListedFile> files;
  /// Ignored files, and ignored folders with a `/` at their end, sorted.
  std::vector<std::string> ignored;
  /// The folders that could not be listed, each with a `/` at its end.
  std::vector<std::string> unlisted;
  IndexState index;
};

enum class Detail { kPaths, kAll };

/// With `kPaths`, the files have only their paths, and `ignored` is empty. If the index is still as
/// `known` has it, the files that it tracks are left out, which saves much time.
Result<Listing> list_files(Context& context, const Repository& repository, Detail detail,
                           const IndexState* known = nullptr);

/// Whether `path` stays below a root and out of `.git`. An index can be made to hold any path.
bool is_safe_path(std::string_view path);

/// Whether the sorted `entries` hold `path`, or a folder above it with a `/` at its end.
bool is_covered(const std::vector<std::string>& entries, std::string_view path);

}  // namespace shim::git
