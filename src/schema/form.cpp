#include "schema/form.h"

#include <algorithm>
#include <array>

namespace shim::schema {
namespace {

constexpr std::array<std::string_view, 8> kKindWords = {"any",    "null",   "boolean", "integer",
                                                        "number", "string", "array",   "object"};

/// Keywords that change a value's structure in ways that a Form cannot hold.
constexpr std::array<std::string_view, 9> kUnsupported = {
    kPruned,       "not",         "if",       "patternProperties",    "dependencies",
    "$dynamicRef", "prefixItems", "contains", "unevaluatedProperties"};

/// Nested alternatives multiply. The largest real union has about 200.
constexpr std::size_t kMaxForms = 4096;

Names strings_in(const json::value* value) {
  if (value == nullptr) return {};
  if (value->is_string()) return {value->get_string()};
  Names names;
  if (const auto* array = value->if_array()) {
    for (const auto& item : *array) {
      if (item.is_string()) names.insert(item.get_string());
    }
  }
  return names;
}

const json::value* listed_values(const json::value& subschema) {
  const auto* values = member(subschema, "enum");
  return values != nullptr ? values : member(subschema, "const");
}

Names kind_words(const json::value& subschema) {
  if (const auto* type = member(subschema, "type")) return strings_in(type);
  if (listed_values(subschema) != nullptr) return {"string"};
  const bool is_object =
      member(subschema, "properties") != nullptr || member(subschema, "required") != nullptr;
  return {is_object ? "object" : "any"};
}

void read_object_keywords(const json::value& subschema, Form& form) {
  form.required = strings_in(member(subschema, "required"));
  const auto* properties = member(subschema, "properties");
  if (properties != nullptr && properties->is_object()) {
    for (const auto& property : properties->get_object()) {
      form.properties[property.key()].push_back(&property.value());
    }
  }
  const auto* entries = member(subschema, "additionalProperties");
  if (entries != nullptr && *entries != false) form.entries.push_back(entries);
}

Form form_of(const json::value& subschema, JsonKind kind) {
  Form form{.kind = kind, .default_value = member(subschema, "default")};
  if (kind == JsonKind::kObject) read_object_keywords(subschema, form);
  if (const auto* items = member(subschema, "items")) form.items.push_back(items);
  if (const auto* values = listed_values(subschema); values != nullptr && kind != JsonKind::kNull) {
    form.values = strings_in(values);
    if (kind != JsonKind::kString) form.unsupported = "enum";
  }
  for (const auto keyword : kUnsupported) {
    if (member(subschema, keyword) != nullptr) form.unsupported = keyword;
  }
  return form;
}

void append(Constraints& to, const Constraints& more) {
  to.insert(to.end(), more.begin(), more.end());
}

Form merged(Form form, const Form& other) {
  if (includes(form.kind, other.kind)) form.kind = other.kind;
  if (form.name.empty()) form.name = other.name;
  if (form.default_value == nullptr) form.default_value = other.default_value;
  if (form.unsupported.empty()) form.unsupported = other.unsupported;
  if (!form.values) {
    form.values = other.values;
  } else if (other.values) {
    std::erase_if(*form.values, [&](auto value) { return !other.values->contains(value); });
  }
  for (const auto& [name, more] : other.properties) append(form.properties[name], more);
  form.required.insert(other.required.begin(), other.required.end());
  append(form.items, other.items);
  append(form.entries, other.entries);
  return form;
}

}  // namespace

std::string_view word_for(JsonKind kind) { return kKindWords.at(static_cast<std::size_t>(kind)); }

bool includes(JsonKind wide, JsonKind narrow) {
  return wide == narrow || wide == JsonKind::kAny ||
         (wide == JsonKind::kNumber && narrow == JsonKind::kInteger);
}

Names without(Names names, const Names& others) {
  for (const auto other : others) names.erase(other);
  return names;
}

Forms unsupported_forms(std::string_view keyword) { return {Form{.unsupported = keyword}}; }

Forms own_forms(const json::value& subschema) {
  if (subschema.is_bool()) return Forms(subschema.get_bool() ? 1 : 0);
  // An array in place of a subschema is the tuple form of `items`.
  if (!subschema.is_object()) return unsupported_forms("items");
  Forms forms;
  for (const auto word : kind_words(subschema)) {
    const auto* found = std::find(kKindWords.begin(), kKindWords.end(), word);
    if (found == kKindWords.end()) return unsupported_forms("type");
    forms.push_back(form_of(subschema, static_cast<JsonKind>(found - kKindWords.begin())));
  }
  return forms;
}

Forms intersect(const Forms& left, const Forms& right) {
  if (left.size() * right.size() > kMaxForms) return unsupported_forms("anyOf");
  Forms forms;
  for (const auto& one : left) {
    for (const auto& other : right) {
      if (includes(one.kind, other.kind) || includes(other.kind, one.kind)) {
        forms.push_back(merged(one, other));
      }
    }
  }
  return forms;
}

}  // namespace shim::schema
