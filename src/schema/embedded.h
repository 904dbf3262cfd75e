#pragma once

#include "schema/manifest.h"

// The files of schema/, as they were when this program was built.
namespace shim::schema {

std::string_view embedded_schema();

std::vector<ManifestFile> embedded_manifest();

/// Hexadecimal digits that change with those files and with our version.
std::string_view embedded_fingerprint();

}  // namespace shim::schema
