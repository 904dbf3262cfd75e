#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "base/result.h"

namespace shim::schema {

using Words = std::set<std::string>;

/// A method, field, variant or enum value that we use. schema/README.md explains the marks.
struct Entry {
  std::string name;
  bool raw = false;
  bool extra = false;
  bool newer = false;
  bool optional = false;
  /// The manifest files that list it, and the tools that those name.
  Words topics;
  Words tools;
};

using Entries = std::vector<Entry>;
using EntryLists = std::map<std::string, Entries, std::less<>>;

/// What we use of app-server's protocol: the files of schema/manifest/, merged.
struct Manifest {
  /// The methods, by the section name of their channel.
  EntryLists methods;
  /// These three are listed by type. A variant's fields are under `Type.tag`.
  EntryLists fields;
  EntryLists variants;
  EntryLists values;
  /// The enums and unions for which a new value deserves a look.
  Words branched;
  /// The types that we keep in records, which need both codecs.
  Words stored;
  /// Server requests of other releases than the baseline, for which an error is the right answer.
  Words declined;
};

struct ManifestFile {
  /// The file's name without `.json`.
  std::string_view topic;
  std::string_view text;
};

/// Entries keep their order: those of the topic `turns` first, then those of the others as given.
Result<Manifest> parse_manifest(std::vector<ManifestFile> files);

/// Empty if `key` has no list.
const Entries& entries_of(const EntryLists& lists, std::string_view key);

}  // namespace shim::schema
