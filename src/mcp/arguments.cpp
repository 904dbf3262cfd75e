#include "mcp/arguments.h"

#include <algorithm>

#include "base/utf8.h"

namespace shim::mcp {

json::object ArgumentTable::schema() const {
  json::object properties;
  json::array required;
  for (const auto& entry : entries_) {
    if (entry.need != Need::kUnlisted) properties[entry.name] = entry.schema;
    if (entry.need == Need::kRequired) required.emplace_back(entry.name);
  }
  json::object schema{{"type", "object"}};
  schema["properties"] = std::move(properties);
  if (!required.empty()) schema["required"] = std::move(required);
  if (!on_unknown_) schema["additionalProperties"] = false;
  return schema;
}

Result<> ArgumentTable::fill(const json::value& sent, void* target) const {
  if (const auto* members = sent.if_object()) {
    for (const auto& given : *members) {
      const auto known = [&](const Entry& entry) { return entry.name == given.key(); };
      if (given.value().is_null() || std::any_of(entries_.begin(), entries_.end(), known)) continue;
      if (!on_unknown_) return unknown(given.key());
      on_unknown_(given.key(), target);
    }
  } else if (!sent.is_null()) {
    return Error{cat("The arguments must be a JSON object, not ", kind_name(sent), ".")};
  }

  for (const auto& entry : entries_) {
    const auto* value = member(sent, entry.name);
    const bool absent = value == nullptr || (entry.blank_is_absent && value->is_string() &&
                                             trim(value->get_string()).empty());
    if (absent && entry.need == Need::kRequired) {
      return Error{cat("Missing argument: the `", entry.name, "` field is required.")};
    }
    if (absent || !entry.store) continue;
    if (const auto stored = entry.store(*value, target); !stored) {
      return Error{cat("The argument `", entry.name, "` ", stored.error().message, ".")};
    }
  }
  return {};
}

Error ArgumentTable::unknown(std::string_view name) const {
  std::vector<std::string_view> names;
  for (const auto& entry : entries_) {
    if (entry.need != Need::kUnlisted) names.push_back(entry.name);
  }
  std::string message = cat("Unknown argument `", utf8::excerpt(name, 80), "`.");
  if (!names.empty()) message += cat(" Did you mean `", nearest(name, names), "`?");
  return {std::move(message)};
}

}  // namespace shim::mcp
