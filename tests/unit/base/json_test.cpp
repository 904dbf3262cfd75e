#include "base/json.h"

#include <boost/test/unit_test.hpp>

#include "base/codec.h"

namespace shim {
namespace {

std::string reparsed(std::string_view text) {
  const auto value = parse_json(text);
  return value ? to_json(*value) : "error";
}

BOOST_AUTO_TEST_SUITE(json_text)

BOOST_AUTO_TEST_CASE(lone_surrogates_become_the_replacement_character) {
  BOOST_TEST(reparsed(R"("a\ud83d")") == "\"a\uFFFD\"");
  BOOST_TEST(reparsed(R"("\uDE00b")") == "\"\uFFFDb\"");
  BOOST_TEST(reparsed(R"("\ud83d\ud83d\ude00")") == "\"\uFFFD😀\"");
  BOOST_TEST(reparsed(R"("\\ud83d \ud83d")") == "\"\\\\ud83d \uFFFD\"");
}

BOOST_AUTO_TEST_CASE(invalid_bytes_are_replaced_in_both_directions) {
  BOOST_TEST(reparsed("[\"caf\xE9\"]") == "[\"caf\uFFFD\"]");
  BOOST_TEST(to_json(json::array{"caf\xE9", "x"}) == "[\"caf\uFFFD\",\"x\"]");
}

BOOST_AUTO_TEST_CASE(broken_or_deep_text_is_an_error) {
  BOOST_TEST(reparsed("{\"a\":") == "error");
  BOOST_TEST(reparsed("\"\\") == "error");
  BOOST_TEST(parse_json("[[[1]]]", 3).has_value());
  BOOST_TEST(parse_json("[[[[1]]]]", 3).has_error());
}

BOOST_AUTO_TEST_CASE(pretty_text_is_indented) {
  BOOST_TEST(to_pretty_json(*parse_json(R"({"a":[1],"b":{}})")) ==
             "{\n  \"a\": [\n    1\n  ],\n  \"b\": {}\n}\n");
}

BOOST_AUTO_TEST_CASE(a_decode_error_names_its_path) {
  using Table = std::map<std::string, std::vector<std::string>>;
  BOOST_TEST(decode_as<Table>(*parse_json(R"({"a":["x",2]})")).error().message ==
             "`a[1]` must be a string, not a number");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace shim
