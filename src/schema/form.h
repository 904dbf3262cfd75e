#pragma once

#include <map>
#include <optional>
#include <set>
#include <string_view>
#include <vector>

#include "base/json.h"

namespace shim::schema {

enum class JsonKind { kAny, kNull, kBoolean, kInteger, kNumber, kString, kArray, kObject };

/// JSON Schema's word for `kind`.
std::string_view word_for(JsonKind kind);

/// Whether every value of the kind `narrow` is also one of `wide`.
bool includes(JsonKind wide, JsonKind narrow);

/// Subschemas that all apply to one value.
using Constraints = std::vector<const json::value*>;
using Names = std::set<std::string_view>;

/// One form that a value may take, with `$ref`, `allOf`, `anyOf` and `oneOf` multiplied out, so
/// that two spellings of one wire format look alike. It points into the schema's document.
struct Form {
  JsonKind kind = JsonKind::kAny;
  /// The outermost definition that led here.
  std::string_view name;
  /// The strings that it may be, if it is an enum.
  std::optional<Names> values;
  std::map<std::string_view, Constraints> properties;
  Names required;
  Constraints items;
  /// `additionalProperties`, unless that is false.
  Constraints entries;
  const json::value* default_value = nullptr;
  /// A keyword whose meaning this form lacks.
  std::string_view unsupported;
};

using Forms = std::vector<Form>;

/// The keyword that stands in the reduced schema for each subschema that we do not use.
inline constexpr std::string_view kPruned = "pruned";

/// What a subschema allows by its own keywords, leaving aside references and combinations.
Forms own_forms(const json::value& subschema);

/// The forms that satisfy both sides.
Forms intersect(const Forms& left, const Forms& right);

Forms unsupported_forms(std::string_view keyword);

/// The members of `names` that `others` lacks.
Names without(Names names, const Names& others);

}  // namespace shim::schema
