#include "support/json_schema.h"

#include <rapidjson/document.h>
#include <rapidjson/schema.h>
#include <rapidjson/stringbuffer.h>

#include <algorithm>

#include "base/text.h"

namespace shim::test {
namespace {

/// Rewrites a schema for RapidJSON: no references, no `const`, and closed objects.
class StrictSchema {
public:
  explicit StrictSchema(const json::value& definitions) : definitions_(definitions) {}

  /// `shared` holds the properties that a union's arms have in common.
  json::object rewrite(const json::value& schema, json::object shared = {}) {
    if (schema == false) return {{"not", json::object()}};
    if (!schema.is_object()) return {};
    if (const auto target = string_member(schema, "$ref")) return follow(*target, shared);

    json::object out = plain_keywords(schema);
    const auto* properties = member(schema, "properties");
    if (properties != nullptr) {
      for (const auto& entry : properties->as_object())
        shared[entry.key()] = rewrite(entry.value());
    }
    if (!rewrite_arms(schema, shared, out) && (properties != nullptr || !shared.empty())) {
      out["properties"] = std::move(shared);
      out.emplace("additionalProperties", false);
    }
    return out;
  }

private:
  json::object plain_keywords(const json::value& schema) {
    json::object out;
    for (const char* keyword : {"type", "enum", "required", "minimum", "maximum", "minLength",
                                "maxLength", "minItems", "maxItems"}) {
      if (const auto* found = member(schema, keyword)) out[keyword] = *found;
    }
    if (const auto* only = member(schema, "const")) out["enum"].emplace_array().push_back(*only);
    for (const char* keyword : {"items", "additionalProperties"}) {
      if (const auto* found = member(schema, keyword)) out[keyword] = rewrite(*found);
    }
    return out;
  }

  bool rewrite_arms(const json::value& schema, const json::object& shared, json::object& out) {
    bool any = false;
    for (const char* keyword : {"oneOf", "anyOf", "allOf"}) {
      const auto* arms = member(schema, keyword);
      if (arms == nullptr) continue;
      any = true;
      json::array& rewritten = out[keyword].emplace_array();
      for (const auto& arm : arms->as_array()) rewritten.emplace_back(rewrite(arm, shared));
    }
    return any;
  }

  /// Where a type contains itself, anything passes.
  json::object follow(std::string_view target, const json::object& shared) {
    const auto name = target.substr(target.rfind('/') + 1);
    if (std::ranges::count(open_, name) > 0) return {};
    open_.push_back(name);
    json::object out = rewrite(definitions_.at(name), shared);
    open_.pop_back();
    return out;
  }

  const json::value& definitions_;
  std::vector<std::string_view> open_;
};

rapidjson::Document rapid_document(const json::value& value) {
  rapidjson::Document document;
  document.Parse(to_json(value).c_str());
  return document;
}

}  // namespace

Result<> check_strictly(const json::value& value, const json::value& schema,
                        const json::value& definitions) {
  const rapidjson::Document rules = rapid_document(StrictSchema(definitions).rewrite(schema));
  const rapidjson::SchemaDocument compiled(rules);
  rapidjson::SchemaValidator validator(compiled);
  if (rapid_document(value).Accept(validator)) return {};
  rapidjson::StringBuffer where;
  validator.GetInvalidDocumentPointer().StringifyUriFragment(where);
  return Error{cat(where.GetString(), " breaks `", validator.GetInvalidSchemaKeyword(), "`")};
}

}  // namespace shim::test
