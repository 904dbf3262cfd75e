#pragma once

#include "base/json.h"

namespace shim {

/// A config or a command line, without its unset settings, and with `***` for all that may be a
/// secret. Names stay.
json::value masked(const json::value& config);

}  // namespace shim
