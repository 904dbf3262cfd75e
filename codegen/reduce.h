#pragma once

#include "schema/manifest.h"

namespace shim::codegen {

/// The text of the reduced schema: the structure of what `manifest` reaches in `bundle`, and the
/// bare names of the methods, fields and variants around it, by which drift is counted.
Result<std::string> reduce(const schema::Manifest& manifest, std::string_view bundle,
                           std::string_view release);

}  // namespace shim::codegen
