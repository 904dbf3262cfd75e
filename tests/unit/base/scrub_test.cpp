#include "base/scrub.h"

#include <boost/test/unit_test.hpp>

namespace shim {

BOOST_AUTO_TEST_CASE(escape_sequences_are_removed) {
  BOOST_TEST(without_ansi("\x1b[1;31mred\x1b[0m \x1b(Bplain") == "red plain");
  BOOST_TEST(without_ansi("\x1b]8;;target\x1b\\link\x1b]8;;\a!") == "link!");
  BOOST_TEST(without_ansi("cut \x1b]title\nnext \x1b") == "cut title\nnext ");
}

BOOST_AUTO_TEST_CASE(credentials_are_masked) {
  BOOST_TEST(without_secrets("Authorization: Bearer abc.def") == "Authorization: Bearer ***");
  BOOST_TEST(without_secrets(R"(api_key = "hunter2", n = 1)") == R"(api_key = "***", n = 1)");
  BOOST_TEST(without_secrets("bad sk-0123456789ab here") == "bad *** here");
  BOOST_TEST(without_secrets("http://me:pw@localhost/?token=t") ==
             "http://me:***@localhost/?token=***");
  BOOST_TEST(without_secrets(R"(["--token", "x", "--v", "y"])") ==
             R"(["--token", "***", "--v", "y"])");
  BOOST_TEST(without_secrets("run --api-key x --key --v") == "run --api-key *** --key --v");
  BOOST_TEST(without_secrets(R"(invalid type: string "-t \"x", expected a list)") ==
             R"(invalid type: string "***", expected a list)");
  BOOST_TEST(without_secrets("Basic tests, Basic bWU6cHc") == "Basic tests, Basic ***");
  BOOST_TEST(without_secrets("the key is missing") == "the key is missing");
}

}  // namespace shim
