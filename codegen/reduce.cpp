#include "reduce.h"

#include "base/text.h"
#include "names.h"
#include "schema/contract.h"

namespace shim::codegen {
namespace {

using Visited = schema::Schema::Visited;

/// Wide enough for a method or a small type, so that a diff shows one change a line.
constexpr std::size_t kSchemaColumns = 200;

json::value pruned(const json::value& subschema, const Visited& visited);

json::value pruned_keyword(std::string_view keyword, const json::value& value,
                           const Visited& visited) {
  if (keyword == "items" || (keyword == "additionalProperties" && value.is_object())) {
    return pruned(value, visited);
  }
  json::value out;
  if (keyword == "properties" && value.is_object()) {
    auto& properties = out.emplace_object();
    for (const auto& one : value.get_object()) properties[one.key()] = pruned(one.value(), visited);
  } else if (keyword.ends_with("Of") && value.is_array()) {
    auto& parts = out.emplace_array();
    for (const auto& part : value.get_array()) parts.push_back(pruned(part, visited));
  } else {
    out = value;
  }
  return out;
}

json::value pruned(const json::value& subschema, const Visited& visited) {
  static const schema::Names kStructure = {
      "$ref",  "additionalProperties", "allOf",    "anyOf", "const", "default", "enum", "items",
      "oneOf", "properties",           "required", "type"};
  json::object out;
  if (!visited.contains(&subschema)) {
    out[schema::kPruned] = true;
    // The default of a field that we leave out is what we get.
    if (const auto* fallback = member(subschema, "default")) out["default"] = *fallback;
    return out;
  }
  if (!subschema.is_object()) return subschema;
  for (const auto& part : subschema.get_object()) {
    if (kStructure.contains(part.key())) {
      out[part.key()] = pruned_keyword(part.key(), part.value(), visited);
    }
  }
  return out;
}

json::object used_definitions(const json::value& definitions, const Visited& visited) {
  json::object out;
  for (const auto& one : definitions.as_object()) {
    if (one.key() == schema::kNestedGroup) {
      out[one.key()] = used_definitions(one.value(), visited);
    } else if (visited.contains(&one.value())) {
      out[one.key()] = pruned(one.value(), visited);
    }
  }
  return out;
}

std::string laid_out(const json::value& value, const std::string& indent) {
  std::string flat = to_json(value);
  if (!value.is_structured() || indent.size() + flat.size() <= kSchemaColumns) return flat;
  const std::string inner = indent + " ";
  std::vector<std::string> lines;
  if (value.is_array()) {
    for (const auto& item : value.get_array()) lines.push_back(inner + laid_out(item, inner));
  } else {
    for (const auto& one : value.get_object()) {
      lines.push_back(cat(inner, literal(one.key()), ": ", laid_out(one.value(), inner)));
    }
  }
  return cat(flat.substr(0, 1), "\n", join(lines, ",\n"), "\n", indent,
             flat.substr(flat.size() - 1));
}

}  // namespace

Result<std::string> reduce(const schema::Manifest& manifest, std::string_view bundle,
                           std::string_view release) {
  Visited visited;
  const auto whole = schema::Schema::parse(bundle);
  if (!whole) return whole.error();
  (*whole)->trace(&visited);
  const auto contract = schema::make_contract(manifest, **whole);
  if (!contract) return contract.error();
  json::object reduced;
  reduced[schema::kReleaseKey] = release;
  reduced["definitions"] = used_definitions((*whole)->document().at("definitions"), visited);
  return laid_out(reduced, "") + "\n";
}

}  // namespace shim::codegen
