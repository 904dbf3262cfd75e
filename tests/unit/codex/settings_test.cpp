#include "codex/config/settings.h"

#include <boost/test/unit_test.hpp>

#include "base/text.h"
#include "codex/config/config_table.h"
#include "codex/config/installation.h"
#include "codex/sandbox/thread_record.h"
#include "os/files.h"
#include "support/scratch_folder.h"

namespace shim::codex {
namespace {

Result<Settings> layer_of(std::string_view overrides) {
  return Settings::from_config(parse_json(overrides)->get_object());
}

BOOST_AUTO_TEST_SUITE(thread_settings)

BOOST_AUTO_TEST_CASE(dotted_and_nested_names_merge) {
  const auto layer = layer_of(R"({"a.b": 100.0, "a": {"c.d": 1.5, "gone": null}, "model": null})");
  BOOST_TEST(to_json(layer->config) == R"({"a":{"b":100,"c.d":1.5E0}})");
  BOOST_TEST(!layer->model);
}

BOOST_AUTO_TEST_CASE(a_higher_layer_wins_however_it_spells_a_setting) {
  const Settings launch{.model = "low", .sandbox = protocol::SandboxMode::kDangerFullAccess};
  const auto call = layer_of(R"({"sandbox_mode": " Read-Only", "approval_policy": "on-failure"})");
  const Settings both = call->over(launch);
  BOOST_TEST(to_json(encoded(both.sandbox)) == R"("read-only")");
  BOOST_TEST(to_json(encoded(both.approval)) == R"("on-request")");
  BOOST_TEST(both.model.value_or("") == "low");
  BOOST_TEST(!layer_of(R"({"default_permissions": "narrow"})")->over(launch).sandbox);
  BOOST_TEST(!layer_of(R"({"sandbox_mode": "yolo"})"));
}

BOOST_AUTO_TEST_CASE(an_override_is_toml_or_else_text) {
  BOOST_TEST(to_json(*parse_override(R"(a.b = ["x,y", 2])")) == R"({"a":{"b":["x,y",2]}})");
  BOOST_TEST(to_json(*parse_override("model=gpt-5.2")) == R"({"model":"gpt-5.2"})");
  BOOST_TEST(!parse_override("model"));
  // Each of these breaks an assumption of the TOML library.
  for (const char* text : {"été", "1\n[{", "[}"})
    BOOST_TEST(parse_override(cat("a=", text))->at("a").as_string() == text);
}

BOOST_FIXTURE_TEST_CASE(a_profile_is_a_name_in_the_home, test::ScratchFolder) {
  BOOST_REQUIRE(os::write_private_file(folder / "p.config.toml", "\xEF\xBB\xBFmodel = 'm'\r\n"));
  BOOST_REQUIRE(os::write_private_file(folder / "bad.config.toml", "token = hunter2"));
  BOOST_TEST(Settings::from_profile(folder, "p")->model.value_or("") == "m");
  BOOST_TEST(!Settings::from_profile(folder / "sub", "../p"));
  BOOST_TEST(!contains(Settings::from_profile(folder, "bad").error().message, "hunter2"));
}

BOOST_AUTO_TEST_CASE(a_thread_id_is_any_spelling_of_a_uuid) {
  const std::string id = "019a0000-0000-7000-8000-00000000abcd";
  for (const auto* spelling :
       {" 019A0000-0000-7000-8000-00000000ABCD\n", "019a000000007000800000000000abcd",
        "urn:uuid:019a0000-0000-7000-8000-00000000abcd"}) {
    BOOST_TEST(parse_thread_id(spelling).value_or("") == id);
  }
  for (const auto* wrong : {"", "{", "../../../-0000-7000-8000-00000000abcd",
                            "019a0000-0000-7000-8000-00000000abcde"}) {
    BOOST_TEST(!parse_thread_id(wrong));
  }
}

BOOST_AUTO_TEST_CASE(versions_compare_by_number) {
  BOOST_TEST(is_too_old("0.99.0"));
  BOOST_TEST(!is_too_old("0.154.0-alpha.1"));
  BOOST_TEST(!is_too_old("1.0.0"));
  BOOST_TEST(!is_too_old("0.0.0"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace shim::codex
