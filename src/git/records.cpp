#include "git/records.h"

#include <algorithm>
#include <charconv>
#include <type_traits>

#include "base/text.h"
#include "git/listing.h"
#include "git/process.h"
#include "os/files.h"

namespace shim::git {
namespace {

/// A record's first field, such as "changes 2".
struct Format {
  std::string_view kind;
  int version;

  std::string name() const { return cat(kind, " ", version); }
};

constexpr Format kSnapshotFormat{"snapshot", 1};
constexpr Format kChangeSetFormat{"changes", 2};

/// Gives each field of `value` to `io`, which writes or reads it. The order is the format.
template <class Io, class T>
void visit_fields(Io& io, T& value) {
  using Type = std::remove_const_t<T>;
  const auto each = [&](auto&... parts) { (visit_fields(io, parts), ...); };
  if constexpr (std::is_same_v<Type, Snapshot>) {
    each(value.repositories, value.files, value.ignored, value.unlisted, value.time);
  } else if constexpr (std::is_same_v<Type, Snapshot::File>) {
    each(value.path, value.version, value.blob, value.repository);
  } else if constexpr (std::is_same_v<Type, ChangeSet>) {
    each(value.edits, value.unseen, value.uncertain);
    if (io.version >= 2) each(value.moved_in, value.removed_ignored);
  } else if constexpr (std::is_same_v<Type, Edit>) {
    each(value.path, value.before, value.after);
  } else if constexpr (std::is_same_v<Type, Repository>) {
    each(value.root, value.git_dir);
  } else if constexpr (std::is_same_v<Type, Version>) {
    auto& info = value.info;
    each(info.kind, info.permissions, info.size, info.modified, info.changed, info.inode,
         value.offset);
  } else {
    io.field(value);
  }
}

struct FieldWriter {
  int version;
  std::string text;

  void field(std::string_view value) { (text += value) += '\0'; }
  void field(const std::string& value) { field(std::string_view(value)); }
  void field(const std::filesystem::path& value) { field(value.string()); }
  void field(os::FileInfo::Kind value) { field(static_cast<int>(value)); }
  void field(std::integral auto value) { field(std::to_string(value)); }

  template <class T>
  void field(const std::vector<T>& values) {
    field(values.size());
    for (const auto& value : values) visit_fields(*this, value);
  }
};

struct FieldReader {
  std::string_view rest;
  int version = 0;
  bool valid = true;

  std::string_view next() {
    valid = valid && !rest.empty();
    return take_until(rest, '\0');
  }

  void field(std::string& value) { value = next(); }
  void field(std::filesystem::path& value) { value = next(); }
  void field(os::FileInfo::Kind& value) {
    value = static_cast<os::FileInfo::Kind>(leading_number(next()));
  }
  void field(std::integral auto& value) {
    const auto text = next();
    if (std::from_chars(text.data(), text.data() + text.size(), value).ec != std::errc())
      valid = false;
  }

  template <class T>
  void field(std::vector<T>& values) {
    for (auto left = leading_number(next()); valid && left > 0; --left) {
      visit_fields(*this, values.emplace_back());
    }
  }
};

bool is_valid(const Version& version) {
  return version.info.size >= 0 &&
         (!version.is_stored() || version.info.size <= kJobLimits.file_bytes);
}

bool is_valid(const Snapshot& snapshot) {
  return !snapshot.repositories.empty() &&
         std::ranges::all_of(snapshot.files, [&](const auto& file) {
           return is_safe_path(file.path) && is_valid(file.version) &&
                  file.repository < snapshot.repositories.size();
         });
}

bool is_valid(const ChangeSet& set) {
  return std::ranges::all_of(set.edits, [](const Edit& edit) {
    return is_safe_path(edit.path) && is_valid(edit.before) && is_valid(edit.after);
  });
}

template <class Record>
Result<> write_record(const std::filesystem::path& folder, Format format, const Record& record) {
  if (auto flushed = record.store->flush(); !flushed) return flushed;
  FieldWriter out{format.version};
  out.field(format.name());
  visit_fields(out, record);
  return os::write_private_file(folder / "index", out.text);
}

template <class Record>
Result<Record> read_record(const std::filesystem::path& folder, Format format) {
  const auto text = os::read_file(folder / "index");
  if (!text) return text.error();
  FieldReader in{*text};
  Record record;
  const auto name = in.next();
  while (format.version > 0 && format.name() != name) --format.version;
  in.version = format.version;
  if (in.version > 0) visit_fields(in, record);
  if (in.version == 0 || !in.valid || !in.rest.empty() || !is_valid(record)) {
    return Error{cat((folder / "index").string(), " is damaged, or from a newer release")};
  }
  auto store = ContentStore::open(folder / "contents", ContentStore::Mode::kRead);
  if (!store) return store.error();
  record.store = std::move(*store);
  return record;
}

}  // namespace

Result<std::shared_ptr<ContentStore>> create_store(const std::filesystem::path& folder) {
  std::error_code ignored;
  std::filesystem::remove(folder / "index", ignored);
  return ContentStore::open(folder / "contents", ContentStore::Mode::kCreate);
}

Result<> write_snapshot(const std::filesystem::path& folder, const Snapshot& snapshot) {
  return write_record(folder, kSnapshotFormat, snapshot);
}

Result<Snapshot> read_snapshot(const std::filesystem::path& folder) {
  return read_record<Snapshot>(folder, kSnapshotFormat);
}

Result<> write_change_set(const std::filesystem::path& folder, const ChangeSet& set) {
  return write_record(folder, kChangeSetFormat, set);
}

Result<ChangeSet> read_change_set(const std::filesystem::path& folder) {
  return read_record<ChangeSet>(folder, kChangeSetFormat);
}

}  // namespace shim::git
