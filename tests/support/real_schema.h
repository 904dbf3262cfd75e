#pragma once

#include "schema/schema.h"
#include "support/checks.h"
#include "support/places.h"

namespace shim::test {

/// The schema that a release generates, experimental methods included. Made on first use.
std::filesystem::path schema_folder(const std::string& release = codex_release());

/// The text of the whole schema of a release.
inline std::string real_schema(const std::string& release = codex_release()) {
  return must(os::read_file(schema_folder(release) / schema::kBundleFile));
}

}  // namespace shim::test
