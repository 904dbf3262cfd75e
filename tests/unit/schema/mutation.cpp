#include "mutation.h"

#include <boost/algorithm/string/replace.hpp>

namespace shim::schema {
namespace {

using test::must;

const json::value& baseline_document() {
  static const json::value document = must(parse_json(
      test::real_schema(std::string(must(Schema::parse(embedded_schema()))->release()))));
  return document;
}

json::value* find_item(json::array& array, std::string_view step) {
  const std::string tag = cat(R"("enum":[")", step.substr(1), "\"]");
  auto* found = std::find_if(array.begin(), array.end(), [&](const json::value& item) {
    return step.starts_with('@') ? contains(to_json(item), tag) : item == json::value(step);
  });
  BOOST_REQUIRE_MESSAGE(found != array.end(), "no " << step);
  return found;
}

std::pair<std::string_view, std::string_view> parent_and_step(std::string_view place) {
  const auto slash = place.rfind('/');
  return {place.substr(0, slash), place.substr(slash + 1)};
}

/// As in any JSON pointer, `~1` is a slash.
std::string unescaped(std::string_view step) {
  return boost::replace_all_copy(std::string(step), "~1", "/");
}

}  // namespace

Mutation::Mutation() : document_(baseline_document()) {}

json::value& Mutation::at(std::string_view place) {
  if (!contains(place, "/")) {
    auto& all = document_.at("definitions");
    auto* nested = member(all.at(kNestedGroup), place);
    return nested != nullptr ? *nested : all.at(place);
  }
  const auto [parent, step] = parent_and_step(place);
  json::value& outer = at(parent);
  return outer.is_array() ? *find_item(outer.get_array(), unescaped(step)) : outer.at(step);
}

void Mutation::set(std::string_view place, std::string_view json_text) {
  const auto [parent, step] = parent_and_step(place);
  (parent == place ? at(place) : at(parent).as_object()[step]) = must(parse_json(json_text));
}

void Mutation::append(std::string_view place, std::string_view json_text) {
  at(place).as_array().push_back(must(parse_json(json_text)));
}

void Mutation::remove(std::string_view place) {
  const auto [parent, step] = parent_and_step(place);
  if (auto* array = at(parent).if_array()) {
    array->erase(find_item(*array, unescaped(step)));
  } else {
    BOOST_REQUIRE(at(parent).as_object().erase(step) == 1);
  }
}

void Mutation::replace(std::string_view from, std::string_view to) {
  const std::string text = to_json(document_);
  BOOST_REQUIRE(contains(text, from));
  document_ = must(parse_json(boost::replace_all_copy(text, from, to)));
}

Report Mutation::check() const { return must(find_drift(*must(Schema::from(document_)))); }

std::string lines(const std::vector<Finding>& findings) {
  std::vector<std::string> texts;
  texts.reserve(findings.size());
  for (const auto& finding : findings) texts.push_back(describe(finding));
  return texts.empty() ? "none" : join(texts, "\n");
}

}  // namespace shim::schema
