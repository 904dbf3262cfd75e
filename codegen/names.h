#pragma once

#include <string>

#include "schema/contract.h"

// How wire names and types are spelt in C++.
namespace shim::codegen {

/// `thread/inject_items` becomes `ThreadInjectItems`.
std::string pascal_case(std::string_view wire_name);

/// `threadId` becomes `thread_id`, and the keyword `namespace` becomes `namespace_`.
std::string member_name(std::string_view wire_name);

/// `read-only` becomes `kReadOnly`.
std::string constant_name(std::string_view wire_name);

std::string type_name(const schema::Type& type);

std::string literal(std::string_view text);

}  // namespace shim::codegen
