#include "codex/config/borrowed_limits.h"

#include "codex/config/config_toml.h"
#include "support/checks.h"

namespace shim::codex {
namespace {

std::string limits_from(std::string_view main, std::string_view own = "") {
  return to_json(borrowed_limits(test::must(parse_toml(main)), test::must(parse_toml(own))));
}

BOOST_AUTO_TEST_SUITE(borrowed)

BOOST_AUTO_TEST_CASE(search_gets_only_the_domains_that_both_homes_allow) {
  const auto only = [](std::string_view list) {
    return cat("tools.web_search.allowed_domains = [", list, "]");
  };
  BOOST_TEST(limits_from(only("'a.test', 'api.b.test', 'c.test'"),
                         only("'docs.a.test', 'B.test', 'ac.test'")) ==
             R"({"tools":{"web_search":{"allowed_domains":["api.b.test","docs.a.test"]}}})");
  BOOST_TEST(limits_from(only("'a.test'"), only("'b.test'")) == R"({"web_search":"disabled"})");
  BOOST_TEST(limits_from("", only("'b.test'")) == "{}");
}

BOOST_AUTO_TEST_CASE(a_setting_is_borrowed_only_where_it_restricts) {
  BOOST_TEST(limits_from("sandbox_workspace_write.network_access = true\n"
                         "apps.mail.default_tools_approval_mode = 'approve'\n"
                         "skills.config = [{name = 'a', enabled = true}]") == "{}");
  BOOST_TEST(limits_from("sandbox_workspace_write.network_access = false") ==
             R"({"sandbox_workspace_write":{"network_access":false}})");
  BOOST_TEST(limits_from("apps.mail.default_tools_approval_mode = 'prompt'") ==
             R"({"apps":{"mail":{"default_tools_approval_mode":"prompt"}}})");
  const auto server = test::json_object(R"({"command": "x", "disabled_tools": ["drop"]})");
  BOOST_TEST(to_json(server_limits(server)) == R"({"disabled_tools":["drop"]})");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace shim::codex
