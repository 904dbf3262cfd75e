#include "git/listing.h"

#include <algorithm>
#include <optional>

#include "base/text.h"
#include "git/process.h"
#include "os/file_tree.h"
#include "os/files.h"
#include "os/platform.h"

namespace shim::git {
namespace {

constexpr std::size_t kMostFiles = 1'000'000;

/// Reads "SECONDS:NANOSECONDS".
std::int64_t recorded_time(std::string_view text) {
  // The index has 32 bits for each part.
  const std::int64_t seconds = static_cast<std::uint32_t>(leading_number(take_until(text, ':')));
  return seconds * 1'000'000'000 + static_cast<std::uint32_t>(leading_number(text));
}

/// Reads the output of `ls-files` as it comes, since that of a large repository is many megabytes.
struct EntryReader {
  std::deque<ListedFile>& files;
  std::size_t repository;
  std::string prefix;
  /// When the index was written; 0 if the objects are not wanted.
  std::int64_t index_time = 0;
  /// Git looks neither into submodules nor into the other repositories that it comes upon.
  std::vector<std::string> submodules;
  std::vector<std::string> other_repositories;
  std::string pending;
  /// The file that the next indented lines are about; null if it was left out.
  ListedFile* last = nullptr;

  void read(std::string_view bytes) {
    std::string_view rest = pending += bytes;
    while (!rest.empty() && files.size() <= kMostFiles) {
      const bool indented = rest.front() == ' ';
      const auto end = rest.find(indented ? '\n' : '\0');
      if (end == std::string_view::npos) break;
      indented ? read_recorded(rest.substr(0, end)) : read_entry(rest.substr(0, end));
      rest.remove_prefix(end + 1);
    }
    pending.erase(0, files.size() <= kMostFiles ? pending.size() - rest.size() : pending.size());
  }

  /// An entry is "? PATH" or "TAG MODE OBJECT STAGE\tPATH".
  void read_entry(std::string_view entry) {
    std::string_view blob;
    bool is_submodule = false;
    if (take_until(entry, ' ') != "?") {
      is_submodule = take_until(entry, ' ') == "160000";
      blob = take_until(entry, ' ');
      if (take_until(entry, '\t') != "0" || is_submodule) blob = {};
    }
    const bool is_folder = entry.ends_with('/');
    if (is_folder) entry.remove_suffix(1);
    last = nullptr;
    if (!is_safe_path(entry)) return;
    if (is_folder || is_submodule)
      (is_submodule ? submodules : other_repositories).emplace_back(entry);
    last = &files.emplace_back(
        ListedFile{cat(prefix, entry), std::string(index_time == 0 ? "" : blob), repository});
  }

  /// These are the lines that `--debug` adds. If git ever changes them, no record matches its file,
  /// which is slow but right.
  void read_recorded(std::string_view line) const {
    if (last == nullptr) return;
    if (line.starts_with("  ctime: ")) last->changed = recorded_time(line.substr(9));
    if (line.starts_with("  size: ")) last->size = leading_number(line.substr(8));
    if (!line.starts_with("  mtime: ")) return;
    last->modified = recorded_time(line.substr(9));
    // A file may have changed again in the clock tick in which the index was written.
    if (last->modified >= index_time) last->blob.clear();
  }
};

class Lister {
public:
  Lister(Context& context, Detail detail, const IndexState* known)
      : context_(context), detail_(detail), known_(known) {}

  Listing listing;

  /// `prefix` is the way from the outermost root. With `index`, that replaces the repository's.
  Result<> add(const Repository& repository, const std::string& prefix,
               const std::filesystem::path& index = {}) {
    EntryReader reader{listing.files, listing.repositories.size(), prefix};
    listing.repositories.push_back(repository);
    Invocation files{repository, {"ls-files", "-z", "-t", "-o", "--exclude-standard"}};
    const auto index_file = os::FileTree(repository.git_dir).inspect("index");
    if (prefix.empty() && known_ != nullptr && known_->file == index_file) {
      reader.submodules = known_->submodules;
    } else {
      files.args.emplace_back("--stage");
    }
    files.index = index;
    files.on_output = [&reader](std::string_view bytes) { reader.read(bytes); };
    std::optional<Process> ignored;
    if (detail_ == Detail::kAll) {
      files.args.emplace_back("--debug");
      reader.index_time = index_file.modified;
      ignored.emplace(context_, Invocation{.repository = repository,
                                           .args = {"ls-files", "-z", "-o", "-i", "--directory",
                                                    "--exclude-standard"},
                                           .index = index});
    }
    if (const auto ended = run(context_, std::move(files)); !ended) return ended.error();
    if (listing.files.size() > kMostFiles) return Error{"the repository has over a million files"};
    if (ignored) {
      const auto paths = ignored->finish();
      if (!paths) return paths.error();
      take_ignored(*paths, prefix);
    }
    if (prefix.empty()) listing.index = {index_file, reader.submodules};
    for (const auto& folder : reader.other_repositories) add_nested(repository, prefix, folder);
    for (const auto& folder : reader.submodules) add_nested(repository, prefix, folder);
    return context_.stopped() ? context_.stop_reason() : Result<>();
  }

private:
  void take_ignored(std::string_view output, const std::string& prefix) {
    while (!output.empty()) {
      const auto path = take_until(output, '\0');
      // Git also names a folder that only happens to hold nothing else, and then what it holds.
      if (!path.ends_with('/') || !output.starts_with(path)) {
        listing.ignored.push_back(cat(prefix, path));
      }
    }
  }

  void add_nested(const Repository& parent, const std::string& prefix, const std::string& folder) {
    const auto root = parent.root / folder;
    if (os::FileTree(parent.root).inspect(folder).kind != os::FileInfo::Kind::kFolder) return;
    if (context_.stopped() || os::list_names(root).empty()) return;
    const auto path = cat(prefix, folder, "/");
    // A submodule with no repository of its own is listed as a folder of untracked files.
    const auto own = repository_at(root);
    const auto added =
        own ? add(*own, path) : add({root, parent.git_dir}, path, parent.git_dir / "no-such-index");
    if (!added) listing.unlisted.push_back(path);
  }

  Context& context_;
  Detail detail_;
  const IndexState* known_;
};

}  // namespace

Result<Listing> list_files(Context& context, const Repository& repository, Detail detail,
                           const IndexState* known) {
  Lister lister(context, detail, known);
  if (const auto added = lister.add(repository, ""); !added) return added.error();
  auto& files = lister.listing.files;
  const auto by_path = [](const ListedFile& a, const ListedFile& b) { return a.path < b.path; };
  // Git gives a few sorted runs: the untracked files, then the tracked ones, of each repository.
  for (auto sorted = files.begin(); sorted != files.end();) {
    const auto end = std::is_sorted_until(sorted, files.end(), by_path);
    std::inplace_merge(files.begin(), sorted, end, by_path);
    sorted = end;
  }
  const auto same_path = [](const ListedFile& a, const ListedFile& b) { return a.path == b.path; };
  files.erase(std::unique(files.begin(), files.end(), same_path), files.end());
  std::ranges::sort(lister.listing.ignored);
  std::ranges::sort(lister.listing.unlisted);
  return std::move(lister.listing);
}

bool is_safe_path(std::string_view path) {
  if (path.empty() || path.ends_with('/')) return false;
  if (os::kIsWindows && path.find_first_of("\\:") != std::string_view::npos) return false;
  while (!path.empty()) {
    const auto part = take_until(path, '/');
    if (part.empty()) return false;
    if (part[0] == '.' && (part == "." || part == ".." || lower(part) == ".git")) return false;
  }
  return true;
}

bool is_covered(const std::vector<std::string>& entries, std::string_view path) {
  for (auto end = path.find('/'); end != std::string_view::npos; end = path.find('/', end + 1)) {
    if (std::binary_search(entries.begin(), entries.end(), path.substr(0, end + 1))) return true;
  }
  return std::binary_search(entries.begin(), entries.end(), path);
}

}  // namespace shim::git
