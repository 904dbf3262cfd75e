#pragma once

#include "schema/contract.h"
#include "schema/findings.h"

namespace shim::schema {

/// Holds what we read or write at `place` against what another schema allows there.
void compare_type(const Type& ours, const Shape& now, const Place& place, Findings& findings);

}  // namespace shim::schema
