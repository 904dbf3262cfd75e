#include "catalog.h"

#include <algorithm>

#include "base/text.h"
#include "names.h"

namespace shim::codegen {
namespace {

using schema::Direction;
using schema::Type;

void collect(const Type& type, Declaration use, const schema::Words& stored, Catalog& catalog) {
  if (stored.contains(type.name)) use.decoded = use.encoded = true;
  for (const auto& element : type.element) collect(element, use, stored, catalog);
  for (const auto& field : type.fields) collect(field.type, use, stored, catalog);
  for (const auto& variant : type.variants) {
    for (const auto& field : variant.type.fields) collect(field.type, use, stored, catalog);
  }
  if (type.name.empty()) return;
  auto known = std::find_if(catalog.begin(), catalog.end(),
                            [&](const Declaration& one) { return one.type->name == type.name; });
  if (known == catalog.end()) known = catalog.insert(known, Declaration{&type});
  known->decoded |= use.decoded;
  known->encoded |= use.encoded;
}

Declaration used(Direction direction) {
  return {.decoded = direction == Direction::kReceived, .encoded = direction == Direction::kSent};
}

/// Adds the qualified names that `type` declares.
void list_names(const Type& type, std::vector<std::string>& names) {
  const std::string scope = type_name(type) + "::";
  names.push_back(type_name(type));
  if (type.kind == Type::kUnion) names.push_back(scope + "value");
  for (const auto& field : type.fields) names.push_back(scope + member_name(field.entry.name));
  for (const auto& variant : type.variants) list_names(variant.type, names);
  if (const auto kind = kind_enum(type)) list_names(*kind, names);
  if (type.kind != Type::kEnum) return;
  names.push_back(scope + "kUnknown");
  for (const auto& value : type.values) names.push_back(scope + constant_name(value.name));
}

}  // namespace

Result<Catalog> make_catalog(const schema::Contract& contract) {
  Catalog catalog;
  std::vector<std::string> names;
  for (const auto& [channel, entry, params, response] : contract.methods) {
    names.push_back("method::" + pascal_case(entry.name));
    if (params) {
      names.push_back(cat("MethodOf<", type_name(*params), ">"));
      collect(*params, used(channel->params), contract.stored, catalog);
    }
    if (response) collect(*response, used(channel->response()), contract.stored, catalog);
  }
  for (const auto& declaration : catalog) list_names(*declaration.type, names);
  std::sort(names.begin(), names.end());
  const auto twice = std::adjacent_find(names.begin(), names.end());
  if (twice != names.end()) return Error{cat("two things would be named ", *twice)};
  return catalog;
}

std::optional<Type> kind_enum(const Type& type) {
  if (type.kind != Type::kUnion || !type.shape.has(schema::JsonKind::kString)) return std::nullopt;
  return Type{.kind = Type::kEnum, .name = type.name + ".kind", .values = type.values};
}

}  // namespace shim::codegen
