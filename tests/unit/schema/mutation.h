#pragma once

#include "schema/drift.h"
#include "schema/embedded.h"
#include "support/real_schema.h"

namespace shim::schema {

/// The real schema of the baseline release, to be changed and then checked.
/// A place is a JSON pointer that starts at a definition, such as "Turn/properties/id". In a union,
/// `@tag` is the variant or method with that tag.
class Mutation {
public:
  Mutation();

  json::value& at(std::string_view place);
  void set(std::string_view place, std::string_view json_text);
  void append(std::string_view place, std::string_view json_text);
  /// Removes an object's member, or an array's string or `@tag`.
  void remove(std::string_view place);
  /// Replaces text all over the schema.
  void replace(std::string_view from, std::string_view to);

  Report check() const;

private:
  json::value document_;
};

/// A line a finding, and "none" for none.
std::string lines(const std::vector<Finding>& findings);

}  // namespace shim::schema
