#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "git/content_store.h"
#include "git/listing.h"
#include "git/repository.h"
#include "git/task.h"

namespace shim::git {

/// Bounds on one snapshot, and on one comparison.
struct Limits {
  Duration time;
  /// The content of a larger file is not read.
  std::int64_t file_bytes;
  /// The most content that is copied.
  std::int64_t total_bytes;
};

/// A call only lists its changes, and its caller waits.
inline constexpr Limits kCallLimits{15s, std::int64_t{16} << 20U, std::int64_t{128} << 20U};
/// A job's changes must be kept whole to be undone.
inline constexpr Limits kJobLimits{5min, std::int64_t{128} << 20U, std::int64_t{1} << 30U};

/// A working tree at one moment. It has the times and size of every file, and a copy of only those
/// bytes that git does not have already. Nothing is written to the repository.
struct Snapshot {
  struct File {
    std::string path;
    Version version;
    /// The object with the file's bytes, in `repositories[repository]`; or empty.
    std::string blob;
    std::size_t repository = 0;
  };

  /// The first is the working tree's own.
  std::vector<Repository> repositories;
  /// Sorted by path.
  std::vector<File> files;
  /// The ignored paths, and the folders that could not be listed, as in `Listing`.
  std::vector<std::string> ignored;
  std::vector<std::string> unlisted;
  /// When the files were looked at, in nanoseconds since 1970.
  std::int64_t time = 0;
  std::shared_ptr<ContentStore> store;
  /// Set if `files` holds all that this index tracks. It is not stored on the disk.
  std::optional<IndexState> index;

  const File* find(std::string_view path) const;

  /// Whether a file's time is sure to lie before the snapshot. The clock of a file system ticks
  /// slowly, so a write just after the snapshot can bear a time just before it.
  bool is_later_than(std::int64_t file_time) const;

  /// Whether a file that now has the times and size `now` is sure to be as it was.
  bool proves_unchanged(const File& file, const os::FileInfo& now) const;
};

std::int64_t nanoseconds_now();

/// The files in `hidden`, which is sorted, count as ignored, so none of them is copied.
/// An `earlier` snapshot of the same tree spares copying the files that have not changed since.
Result<Snapshot> take_snapshot(Context& context, const Repository& repository,
                               std::shared_ptr<ContentStore> store, const Limits& limits,
                               const std::vector<std::string>& hidden = {},
                               const Snapshot* earlier = nullptr);

}  // namespace shim::git
