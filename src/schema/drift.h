#pragma once

#include "schema/contract.h"
#include "schema/report.h"

namespace shim::schema {

/// Follows each method of `contract` through `now`, by wire path and direction.
Report find_drift(const Contract& contract, const Schema& now);

/// The same for the contract that this program was built with.
Result<Report> find_drift(const Schema& now);

}  // namespace shim::schema
