#include "git/snapshot.h"

#include <algorithm>

#include "git/blobs.h"
#include "git/listing.h"
#include "git/parallel.h"
#include "os/platform.h"

namespace shim::git {
namespace {

/// Whether the file is as the index recorded it. Unlike git, this ignores `assume-unchanged`.
bool matches_index(const ListedFile& listed, const os::FileInfo& info) {
  // Git for Windows records the time of creation as `changed`.
  return listed.size == info.size && listed.modified == info.modified &&
         (os::kIsWindows || listed.changed == info.changed);
}

void ignore(const std::vector<std::string>& paths, Listing& listing) {
  std::erase_if(listing.files, [&](const ListedFile& file) {
    return std::ranges::binary_search(paths, file.path);
  });
  listing.ignored.insert(listing.ignored.end(), paths.begin(), paths.end());
  std::ranges::sort(listing.ignored);
}

/// Copies the smallest files first, so that a few huge ones do not use up the limit.
Result<> copy_contents(Context& context, Snapshot& snapshot, const Limits& limits) {
  std::vector<Snapshot::File*> files;
  for (auto& file : snapshot.files) {
    const bool fits = file.version.info.size <= limits.file_bytes;
    if (file.version.exists() && file.blob.empty() && fits) files.push_back(&file);
  }
  // Small files count as equal, which keeps those of one folder together.
  std::ranges::stable_sort(files, {},
                           [](const auto* file) { return file->version.info.size >> 16; });
  os::FileTree tree(snapshot.repositories[0].root);
  const auto enough = context.loop().now() + limits.time / 2;
  for (auto* file : files) {
    if (context.stopped()) return context.stop_reason();
    const bool fits = snapshot.store->size() + file->version.info.size <= limits.total_bytes;
    if (!fits || context.loop().now() > enough) break;
    const auto content = tree.read(file->path, file->version.info);
    if (!content) continue;
    const auto offset = snapshot.store->add(*content);
    if (!offset) return offset.error();
    file->version.offset = *offset;
  }
  return snapshot.store->flush();
}

}  // namespace

std::int64_t nanoseconds_now() { return std::chrono::system_clock::now().time_since_epoch() / 1ns; }

const Snapshot::File* Snapshot::find(std::string_view path) const {
  const auto found = std::ranges::lower_bound(files, path, std::less<>(), &File::path);
  return found != files.end() && found->path == path ? &*found : nullptr;
}

bool Snapshot::is_later_than(std::int64_t file_time) const {
  const bool whole_seconds = file_time % (1s / 1ns) == 0;
  return file_time < time - (whole_seconds ? 2000ms : 20ms) / 1ns;
}

bool Snapshot::proves_unchanged(const File& file, const os::FileInfo& now) const {
  return now == file.version.info && is_later_than(now.changed);
}

Result<Snapshot> take_snapshot(Context& context, const Repository& repository,
                               std::shared_ptr<ContentStore> store, const Limits& limits,
                               const std::vector<std::string>& hidden, const Snapshot* earlier) {
  context.set_project(repository.root);
  Snapshot snapshot{.time = nanoseconds_now(), .store = std::move(store)};
  auto listing = list_files(context, repository, Detail::kAll);
  if (!listing) return listing.error();
  if (!hidden.empty()) ignore(hidden, *listing);
  snapshot.files.resize(listing->files.size());
  auto inspecting = in_parallel(snapshot.files.size(), [&](std::size_t first, std::size_t last) {
    os::FileTree tree(repository.root);
    for (auto i = first; i < last && !context.stopped(); ++i) {
      snapshot.files[i].version.info = tree.inspect(listing->files[i].path);
    }
  });
  if (const auto done = forget_converted_blobs(context, *listing); !done) return done.error();
  inspecting.clear();
  if (context.stopped()) return context.stop_reason();

  snapshot.repositories = std::move(listing->repositories);
  snapshot.ignored = std::move(listing->ignored);
  snapshot.unlisted = std::move(listing->unlisted);
  // An index that is a link keeps its times when git writes through it.
  const auto& index = listing->index.file;
  if (hidden.empty() && index.kind == os::FileInfo::Kind::kFile &&
      snapshot.is_later_than(index.changed))
    snapshot.index = std::move(listing->index);
  const auto own_repositories = snapshot.repositories.size();
  if (earlier != nullptr) {
    for (const auto& other : earlier->repositories) snapshot.repositories.push_back(other);
  }
  for (auto& file : snapshot.files) {
    auto listed = std::move(listing->files.front());
    listing->files.pop_front();
    file.path = std::move(listed.path);
    const auto* known = earlier == nullptr ? nullptr : earlier->find(file.path);
    if (known != nullptr && earlier->proves_unchanged(*known, file.version.info)) {
      file.blob = known->blob;
      file.repository = own_repositories + known->repository;
    } else if (matches_index(listed, file.version.info)) {
      file.blob = std::move(listed.blob);
      file.repository = listed.repository;
    }
  }
  if (const auto copied = copy_contents(context, snapshot, limits); !copied) return copied.error();
  return snapshot;
}

}  // namespace shim::git
