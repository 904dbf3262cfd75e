#pragma once

#include "base/json.h"

namespace shim::tools::jobs {

/// A config without its unset settings, and with `***` for all that may be a secret. Names stay.
json::value masked(const json::value& config);

}  // namespace shim::tools::jobs
