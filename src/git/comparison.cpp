#include "git/comparison.h"

#include <algorithm>
#include <functional>
#include <map>
#include <optional>
#include <set>

#include "base/text.h"
#include "git/blobs.h"
#include "git/listing.h"
#include "git/parallel.h"

namespace shim::git {
namespace {

using FileKind = os::FileInfo::Kind;

/// The bytes of a file of `size` that git stores as `blob`. A file that was checked out under
/// settings that have since changed has CRLF line ends, of which the config now says nothing.
std::optional<std::string> as_checked_out(std::string_view blob, std::int64_t size) {
  if (std::ssize(blob) == size) return std::string(blob);
  std::string text;
  for (const char byte : blob) {
    if (byte == '\n' && !text.ends_with('\r')) text += '\r';
    text += byte;
  }
  return std::ssize(text) == size ? std::optional(std::move(text)) : std::nullopt;
}

class Comparison {
public:
  Comparison(Context& context, const Snapshot& snapshot, const Limits& limits)
      : context_(context),
        snapshot_(snapshot),
        limits_(limits),
        tree_(snapshot.repositories[0].root) {}

  Result<ChangeSet> run(std::shared_ptr<ContentStore> store) {
    set_.store = std::move(store);
    auto searches =
        in_parallel(snapshot_.files.size(), std::bind_front(&Comparison::find_candidates, this));
    // The files that were there can be compared even if git now fails.
    const auto listing = list_files(context_, snapshot_.repositories[0], Detail::kPaths,
                                    snapshot_.index ? &*snapshot_.index : nullptr);
    for (auto& search : searches) {
      for (const auto& candidate : search.get()) add_candidate(candidate);
    }
    if (context_.stopped()) return context_.stop_reason();
    set_.unseen.insert(set_.unseen.end(), snapshot_.unlisted.begin(), snapshot_.unlisted.end());
    if (listing) {
      find_new_files(*listing);
    } else {
      set_.unseen.push_back(cat("new files (", listing.error().message, ")"));
    }
    examine_candidates();
    if (context_.stopped()) return context_.stop_reason();
    if (failure_) return *failure_;
    std::ranges::sort(set_.edits, {}, &Edit::path);
    if (set_.store) find_what_undo_cannot_restore();
    return std::move(set_);
  }

private:
  /// A file of the snapshot whose times or size do not prove it unchanged.
  struct Candidate {
    const Snapshot::File* file;
    Version now;
    bool examined = false;
  };

  std::vector<Candidate> find_candidates(std::size_t first, std::size_t last) const {
    std::vector<Candidate> found;
    os::FileTree tree(snapshot_.repositories[0].root);
    for (auto i = first; i < last && !context_.stopped(); ++i) {
      const auto& file = snapshot_.files[i];
      const auto now = tree.inspect(file.path);
      if (!snapshot_.proves_unchanged(file, now)) found.push_back({&file, {now}});
    }
    return found;
  }

  void add_candidate(const Candidate& candidate) {
    const auto& before = candidate.file->version;
    if (before.info.kind == FileKind::kUnreadable ||
        candidate.now.info.kind == FileKind::kUnreadable) {
      set_.unseen.push_back(candidate.file->path);
    } else if (before.exists() || candidate.now.exists()) {
      candidates_.push_back(candidate);
    }
  }

  void find_new_files(const Listing& listing) {
    for (const auto& folder : listing.unlisted) {
      if (!is_covered(snapshot_.unlisted, folder)) set_.unseen.push_back(folder);
    }
    std::set<std::pair<std::string, std::uint64_t>> still_there;
    for (const auto& candidate : candidates_) {
      if (candidate.now.exists())
        still_there.emplace(lower(candidate.file->path), candidate.now.info.inode);
    }
    auto known = snapshot_.files.begin();
    for (const auto& file : listing.files) {
      while (known != snapshot_.files.end() && known->path < file.path) ++known;
      if (known != snapshot_.files.end() && known->path == file.path) continue;
      if (context_.stopped()) return;
      const Version now{tree_.inspect(file.path)};
      if (now.info.kind == FileKind::kUnreadable) set_.unseen.push_back(file.path);
      // Where names ignore case, a file that was renamed to another case is found under both.
      if (!now.exists() || still_there.contains({lower(file.path), now.info.inode})) continue;
      if (!is_covered(snapshot_.ignored, file.path) && !is_covered(snapshot_.unlisted, file.path)) {
        examine(file.path, {}, std::nullopt, now);
      } else if (now.info.changed >= snapshot_.time) {
        // The snapshot did not cover this file, which may have existed, so no undo may delete it.
        set_.edits.push_back({file.path, {{.kind = FileKind::kFile}}, now});
      }
    }
  }

  void find_what_undo_cannot_restore() {
    // A file that was renamed within the snapshot comes back under its old name.
    std::set<std::uint64_t> known;
    for (const auto& candidate : candidates_) known.insert(candidate.file->version.info.inode);
    for (const auto& [path, before, after] : set_.edits) {
      if (before.exists() || known.contains(after.info.inode)) continue;
      const auto created = os::creation_time(snapshot_.repositories[0].root / path);
      if (created > 0 && snapshot_.is_later_than(created)) set_.moved_in.push_back(path);
    }
    for (std::string_view path : snapshot_.ignored) {
      if (path.ends_with('/')) path.remove_suffix(1);
      if (tree_.inspect(path).kind == FileKind::kAbsent) set_.removed_ignored.emplace_back(path);
    }
  }

  /// Whether the earlier bytes are needed, to keep them or to tell if the file has changed.
  bool needs_content(const Candidate& candidate) const {
    const auto& before = candidate.file->version;
    return before.exists() && before.info.size <= limits_.file_bytes &&
           (set_.store || same_metadata(before, candidate.now));
  }

  static bool same_metadata(const Version& a, const Version& b) {
    return a.info.kind == b.info.kind && a.info.size == b.info.size &&
           a.info.permissions == b.info.permissions;
  }

  void examine_candidates() {
    std::map<std::size_t, std::vector<Candidate*>> by_repository;
    for (auto& candidate : candidates_) {
      if (!candidate.file->blob.empty() && needs_content(candidate)) {
        by_repository[candidate.file->repository].push_back(&candidate);
      }
    }
    for (const auto& [repository, candidates] : by_repository)
      examine_blobs(repository, candidates);
    for (auto& candidate : candidates_) {
      if (candidate.examined || context_.stopped()) continue;
      std::optional<std::string> content;
      if (candidate.file->version.is_stored() && needs_content(candidate)) {
        if (auto read = snapshot_.store->read(candidate.file->version)) content = std::move(*read);
      }
      examine(candidate.file->path, {candidate.file->version.info}, content, candidate.now);
    }
  }

  void examine_blobs(std::size_t repository, const std::vector<Candidate*>& candidates) {
    std::vector<std::string_view> blobs;
    blobs.reserve(candidates.size());
    for (const auto* candidate : candidates) blobs.emplace_back(candidate->file->blob);
    // The call may have removed a nested repository's folder and left its objects.
    const auto& git_dir = snapshot_.repositories[repository].git_dir;
    // A file whose blob cannot be read is examined later, without it.
    read_blobs(context_, {git_dir, git_dir}, blobs, [&](std::size_t i, std::string_view blob) {
      const auto& file = *candidates[i]->file;
      candidates[i]->examined = true;
      examine(file.path, {file.version.info}, as_checked_out(blob, file.version.info.size),
              candidates[i]->now);
    });
  }

  /// Adds an edit, unless the file turns out to be as it was.
  void examine(const std::string& path, Version before,
               const std::optional<std::string>& old_content, Version now) {
    const bool alike = same_metadata(before, now);
    std::optional<std::string> content;
    if (now.exists() && now.info.size <= limits_.file_bytes && (set_.store || alike)) {
      if (auto read = tree_.read(path, now.info)) content = std::move(*read);
    }
    const bool comparable = old_content && content;
    if (comparable ? alike && old_content == content : before.info == now.info) return;
    if (alike && !comparable) set_.uncertain.push_back(path);
    keep(before, old_content);
    keep(now, content);
    set_.edits.push_back({path, before, now});
  }

  void keep(Version& version, const std::optional<std::string>& content) {
    if (!set_.store || !content) return;
    if (set_.store->size() + version.info.size > limits_.total_bytes) return;
    if (const auto offset = set_.store->add(*content)) {
      version.offset = *offset;
    } else {
      failure_ = offset.error();
    }
  }

  Context& context_;
  const Snapshot& snapshot_;
  const Limits& limits_;
  os::FileTree tree_;
  std::vector<Candidate> candidates_;
  ChangeSet set_;
  std::optional<Error> failure_;
};

}  // namespace

Changes ChangeSet::summary(const std::filesystem::path& root) const {
  Changes changes{.root = root};
  std::vector<std::string> incomplete;
  for (const auto& edit : edits) {
    changes.files.push_back({edit.path, !edit.before.exists()  ? ChangedFile::Kind::kAdded
                                        : !edit.after.exists() ? ChangedFile::Kind::kDeleted
                                                               : ChangedFile::Kind::kModified});
    if (store && !edit.is_complete()) incomplete.push_back(edit.path);
  }
  const auto note = [&](std::string_view text, const std::vector<std::string>& paths) {
    if (!paths.empty()) changes.partial.push_back(cat(text, name_some(paths), "."));
  };
  note("The list of changed files may be incomplete, because these could not be read: ", unseen);
  note(
      "These files were written to and count as changed, but their content was too large to "
      "compare or could not be read: ",
      uncertain);
  note(
      "The patch leaves out these files, and the change cannot be applied or undone, because "
      "they were too large, unreadable or ignored before: ",
      incomplete);
  return changes;
}

Result<ChangeSet> compare(Context& context, const Snapshot& snapshot,
                          std::shared_ptr<ContentStore> store, const Limits& limits) {
  context.set_project(snapshot.repositories[0].root);
  return Comparison(context, snapshot, limits).run(std::move(store));
}

}  // namespace shim::git
