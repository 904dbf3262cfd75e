#include "codex/config/borrowed_hooks.h"
#include "codex/config/borrowed_rules.h"
#include "support/checks.h"
#include "support/scratch_folder.h"

namespace shim::test {
namespace {

BOOST_FIXTURE_TEST_SUITE(borrowed, ScratchFolder)

BOOST_AUTO_TEST_CASE(a_rules_file_restricts_by_its_decisions_and_not_by_its_commands) {
  const auto restricts = [&](std::string_view text) {
    write_file(folder / "rules/a.rules", text);
    return !must(codex::restricting_rules(folder)).empty();
  };
  BOOST_TEST(!restricts(R"(prefix_rule(pattern=["cargo", "deny"], decision="allow"))"));
  BOOST_TEST(!restricts(R"(prefix_rule(pattern=["promptfoo"])  # Nothing is forbidden.)"));
  BOOST_TEST(restricts(R"(prefix_rule(pattern=["rm"], decision="forbidden"))"));
  BOOST_TEST(restricts(R"(prefix_rule(['rm'], 'prompt'))"));
  BOOST_TEST(restricts(R"(network_rule(host="a.test", protocol="https", decision="deny"))"));
}

BOOST_AUTO_TEST_CASE(an_empty_hooks_file_has_no_hooks_and_a_broken_one_is_named) {
  write_file(folder / "hooks.json", "\n");
  BOOST_TEST(must(codex::borrowed_hooks({folder}, {}, {})).empty());
  write_file(folder / "hooks.json", "{");
  const auto broken = codex::borrowed_hooks({folder}, {}, {});
  BOOST_TEST_REQUIRE(!broken);
  BOOST_TEST(has(broken.error().message, "hooks.json"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace shim::test
