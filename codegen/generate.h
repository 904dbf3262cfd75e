#pragma once

#include "schema/contract.h"

namespace shim::codegen {

struct Generated {
  std::string header;
  std::string source;
};

/// The text of protocol.h and protocol.cpp.
Result<Generated> generate(const schema::Contract& contract);

}  // namespace shim::codegen
