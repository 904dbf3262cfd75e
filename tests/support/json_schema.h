#pragma once

#include "base/json.h"

namespace shim::test {

/// Checks `value` with RapidJSON, which shares no code with the product. Unlike plain JSON Schema,
/// it refuses members that the schema does not know: app-server would silently ignore them.
/// `$ref`s name members of `definitions`.
Result<> check_strictly(const json::value& value, const json::value& schema,
                        const json::value& definitions = nullptr);

}  // namespace shim::test
