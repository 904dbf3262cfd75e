#include "mcp/kinds.h"

#include <algorithm>
#include <cmath>

#include "base/utf8.h"

namespace shim::mcp {
namespace {

Error must_be(std::string_view what, const json::value& found) {
  return {cat("must be ", what, ", not ", kind_name(found))};
}

/// The value, or the JSON that it holds if it is a string. Models often quote what they pass.
json::value unquoted(const json::value& value) {
  const auto* quoted = value.if_string();
  if (quoted == nullptr) return value;
  auto inner = parse_json(*quoted);
  if (!inner) return value;
  return std::move(*inner);
}

std::string number_text(double value) {
  std::string digits = std::to_string(value);
  digits.erase(digits.find_last_not_of('0') + 1);
  if (digits.back() == '.') digits.pop_back();
  return digits;
}

json::value plain_number(double value) {
  if (value == std::floor(value)) return static_cast<std::int64_t>(value);
  return value;
}

}  // namespace

Kind<std::string> text() {
  return {{{"type", "string"}},
          [](const json::value& value) -> Result<std::string> {
            if (!value.is_string()) return must_be("a string", value);
            return std::string(value.get_string());
          },
          false};
}

Kind<std::string> some_text() {
  auto kind = text();
  kind.blank_is_absent = true;
  return kind;
}

Kind<std::string> word() {
  auto kind = text().then<std::string>([](const std::string& sent) -> Result<std::string> {
    if (contains(sent, {"\0", 1})) return Error{"must not hold a NUL character"};
    return std::string(trim(sent));
  });
  kind.blank_is_absent = true;
  return kind;
}

Kind<bool> flag() {
  return {{{"type", "boolean"}}, [](const json::value& value) -> Result<bool> {
            if (value.is_bool()) return value.get_bool();
            const std::string spelt = value.is_string() ? lower(trim(value.get_string())) : "";
            if (spelt != "true" && spelt != "false") return must_be("true or false", value);
            return spelt == "true";
          }};
}

Kind<double> number(double least, double most) {
  return {{{"type", "number"}, {"minimum", plain_number(least)}, {"maximum", plain_number(most)}},
          [least, most](const json::value& sent) -> Result<double> {
            const json::value value = unquoted(sent);
            if (!value.is_number()) return must_be("a number", sent);
            const auto amount = value.to_number<double>();
            if (amount >= least && amount <= most) return amount;
            return Error{cat("must be from ", number_text(least), " to ", number_text(most))};
          }};
}

Kind<std::int64_t> integer(std::int64_t least, std::int64_t most) {
  auto kind = number(static_cast<double>(least), static_cast<double>(most))
                  .then<std::int64_t>([](double amount) -> Result<std::int64_t> {
                    if (amount != std::floor(amount)) return Error{"must be a whole number"};
                    return static_cast<std::int64_t>(amount);
                  });
  kind.schema["type"] = "integer";
  return kind;
}

Kind<std::vector<std::string>> text_list(std::size_t least) {
  json::object schema{{"type", "array"}, {"items", text().schema}};
  if (least > 0) schema["minItems"] = least;
  return {std::move(schema), [least](const json::value& sent) -> Result<std::vector<std::string>> {
            json::value list = unquoted(sent);
            if (sent.is_string() && !list.is_array()) list.emplace_array().push_back(sent);
            if (!list.is_array()) return must_be("an array of strings", sent);
            std::vector<std::string> entries;
            for (const auto& entry : list.get_array()) {
              if (!entry.is_string()) return must_be("made of strings", entry);
              const auto content = trim(entry.get_string());
              if (!content.empty()) entries.emplace_back(content);
            }
            if (entries.size() >= least) return entries;
            return Error{cat("must hold at least ", least, least == 1 ? " entry" : " entries")};
          }};
}

Kind<json::object> object() {
  return {{{"type", "object"}, {"additionalProperties", true}},
          [](const json::value& sent) -> Result<json::object> {
            json::value value = unquoted(sent);
            if (!value.is_object()) return must_be("a JSON object", sent);
            return std::move(value.get_object());
          }};
}

Kind<std::size_t> position_in(std::vector<std::string_view> names, std::size_t listed) {
  const std::vector shown(names.begin(), names.begin() + static_cast<std::ptrdiff_t>(listed));
  auto kind = word().then<std::size_t>(
      [names = std::move(names), shown](const std::string& sent) -> Result<std::size_t> {
        const auto found = std::find_if(names.begin(), names.end(), [&](std::string_view name) {
          return name.size() == sent.size() && lower(name) == lower(sent);
        });
        if (found != names.end()) return static_cast<std::size_t>(found - names.begin());
        return Error{
            cat("must be one of `", join(shown, "`, `"), "`, not `", utf8::excerpt(sent, 80), "`")};
      });
  kind.schema["enum"] = json::array(shown.begin(), shown.end());
  return kind;
}

}  // namespace shim::mcp
