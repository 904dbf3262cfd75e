#pragma once

#include <memory>
#include <string>
#include <vector>

#include "git/changes.h"
#include "git/snapshot.h"

namespace shim::git {

/// One file's two states.
struct Edit {
  std::string path;
  Version before;
  Version after;

  bool is_complete() const { return before.is_complete() && after.is_complete(); }
};

/// A set of edits with their bytes, which needs no repository.
struct ChangeSet {
  /// Sorted by path.
  std::vector<Edit> edits;
  /// Null if the bytes are not kept.
  std::shared_ptr<ContentStore> store;
  /// The folders and files that could not be looked at, so that `edits` may lack some.
  std::vector<std::string> unseen;
  /// Those of `edits` that were written to, but whose content could not be compared.
  std::vector<std::string> uncertain;
  /// The added files that are older than the snapshot, sorted. They were moved here from an ignored
  /// path or from outside the tree, so they may be someone's only copy.
  std::vector<std::string> moved_in;
  /// The ignored files and folders that are gone. Their content was never kept.
  std::vector<std::string> removed_ignored;

  Changes summary(const std::filesystem::path& root) const;
};

/// Compares the tree as it is now with `snapshot`. With a `store`, it keeps the bytes there.
Result<ChangeSet> compare(Context& context, const Snapshot& snapshot,
                          std::shared_ptr<ContentStore> store, const Limits& limits);

}  // namespace shim::git
