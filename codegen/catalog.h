#pragma once

#include "schema/contract.h"

namespace shim::codegen {

/// An enum, struct or union, and the codecs that it needs.
struct Declaration {
  const schema::Type* type;
  bool decoded = false;
  bool encoded = false;
};

/// A contract's named types, each once and after those that it holds.
using Catalog = std::vector<Declaration>;

/// Fails if two things in one scope would get the same C++ name.
Result<Catalog> make_catalog(const schema::Contract& contract);

/// The enum `Kind` that holds the plain strings of a union, if it takes any.
std::optional<schema::Type> kind_enum(const schema::Type& type);

}  // namespace shim::codegen
