#include "schema/manifest.h"

#include <algorithm>

#include "base/codec.h"
#include "base/text.h"
#include "schema/channel.h"

namespace shim::schema {
namespace {

constexpr std::string_view kCoreTopic = "turns";

using Lines = std::vector<std::string>;

Result<Entry> parse_entry(std::string_view line) {
  const auto words = split(trim(line), ' ');
  Entry entry{.name = std::string(words.front())};
  const std::map<std::string_view, bool*> marks = {{"raw", &entry.raw},
                                                   {"extra", &entry.extra},
                                                   {"newer", &entry.newer},
                                                   {"optional", &entry.optional}};
  for (std::size_t i = 1; i < words.size(); ++i) {
    if (words[i].empty()) continue;
    const auto mark = marks.find(words[i]);
    if (mark == marks.end()) return Error{cat("has the unknown mark `", words[i], "`")};
    *mark->second = true;
  }
  return entry;
}

auto marks_of(const Entry& entry) {
  return std::array{entry.raw, entry.extra, entry.newer, entry.optional};
}

/// Adds one file to a manifest.
class TopicReader {
public:
  TopicReader(std::string_view topic, Manifest& manifest) : topic_(topic), manifest_(manifest) {}

  bool read(const json::value& file, const Path& path) {
    const ObjectReader in(file, path);
    if (!(in && in.required("tools", tools_))) return false;
    return std::all_of(file.get_object().begin(), file.get_object().end(), [&](const auto& part) {
      return part.key() == "tools" || read_section(part.key(), part.value(), path / part.key());
    });
  }

private:
  bool read_section(std::string_view key, const json::value& value, const Path& path) {
    if (key == "fields") return read_lists(value, manifest_.fields, path);
    if (key == "variants") return read_lists(value, manifest_.variants, path);
    if (key == "values") return read_lists(value, manifest_.values, path);
    if (key == "branched") return read_words(value, manifest_.branched, path);
    if (key == "stored") return read_words(value, manifest_.stored, path);
    if (key == "declined") return read_words(value, manifest_.declined, path);
    for (const auto* channel : kChannels) {
      if (key == channel->section) return read_list(value, manifest_.methods[cat(key)], path);
    }
    return path.fail("is not a section of the manifest");
  }

  static bool read_words(const json::value& value, Words& words, const Path& path) {
    Lines lines;
    if (!decode(value, lines, path)) return false;
    words.insert(lines.begin(), lines.end());
    return true;
  }

  bool read_lists(const json::value& value, EntryLists& lists, const Path& path) {
    if (!value.is_object()) return path.expected("an object", value);
    return std::all_of(value.get_object().begin(), value.get_object().end(), [&](const auto& list) {
      return read_list(list.value(), lists[std::string(list.key())], path / list.key());
    });
  }

  bool read_list(const json::value& value, Entries& entries, const Path& path) {
    Lines lines;
    if (!decode(value, lines, path)) return false;
    for (std::size_t i = 0; i < lines.size(); ++i) {
      const auto entry = parse_entry(lines[i]);
      if (!entry) return path[i].fail(entry.error().message);
      if (!add(*entry, entries)) return path[i].fail("is listed elsewhere with other marks");
    }
    return true;
  }

  bool add(const Entry& entry, Entries& entries) {
    auto known = std::find_if(entries.begin(), entries.end(),
                              [&](const Entry& other) { return other.name == entry.name; });
    if (known == entries.end()) known = entries.insert(known, entry);
    known->topics.emplace(topic_);
    known->tools.insert(tools_.begin(), tools_.end());
    return marks_of(*known) == marks_of(entry);
  }

  std::string_view topic_;
  Manifest& manifest_;
  Lines tools_;
};

}  // namespace

Result<Manifest> parse_manifest(std::vector<ManifestFile> files) {
  std::stable_partition(files.begin(), files.end(),
                        [](const ManifestFile& file) { return file.topic == kCoreTopic; });
  Manifest manifest;
  for (const auto& file : files) {
    const auto value = parse_json(file.text);
    Error failure = value ? Error() : value.error();
    if (!value || !TopicReader(file.topic, manifest).read(*value, Path(failure))) {
      return Error{cat(file.topic, ".json: ", failure.message)};
    }
  }
  return manifest;
}

const Entries& entries_of(const EntryLists& lists, std::string_view key) {
  static const Entries kNone;
  const auto found = lists.find(key);
  return found == lists.end() ? kNone : found->second;
}

}  // namespace shim::schema
