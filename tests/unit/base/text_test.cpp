#include "base/text.h"

#include <boost/test/unit_test.hpp>

#include "base/utf8.h"

namespace shim {

BOOST_AUTO_TEST_SUITE(text)

BOOST_AUTO_TEST_CASE(nearest_finds_the_meant_name) {
  const std::vector<std::string_view> names{"prompt", "approval-policy", "timeout-seconds", "cwd"};
  BOOST_TEST(nearest("approvalPolicy", names) == "approval-policy");
  BOOST_TEST(nearest("timeout", names) == "timeout-seconds");
  BOOST_TEST(nearest("PROMT", names) == "prompt");
}

BOOST_AUTO_TEST_CASE(split_keeps_empty_pieces) {
  BOOST_TEST(join(split("a..b.", '.'), "|") == "a||b|");
}

BOOST_AUTO_TEST_CASE(text_is_cut_between_characters) {
  BOOST_TEST(utf8::head("a你好", 6) == "a你");
  BOOST_TEST(utf8::excerpt("a你好", 3) == "a…");
  BOOST_TEST(utf8::length("a你😀") == 3U);
}

BOOST_AUTO_TEST_CASE(overlong_forms_and_encoded_surrogates_are_invalid) {
  BOOST_TEST(!utf8::is_valid("\xC0\xAF"));
  BOOST_TEST(!utf8::is_valid("\xED\xA0\x80"));
  BOOST_TEST(utf8::repair("x\xF0\x9F") == "x\uFFFD\uFFFD");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace shim
