#include "install/config_text.h"

#include <boost/test/unit_test.hpp>

#include "base/text.h"

namespace shim::install {
namespace {

/// The text with this entry as `s.codex`, or with none for ""; or the error after "refused: ".
std::string edited(Syntax syntax, std::string_view text, std::string_view entry) {
  std::optional<json::object> members;
  if (!entry.empty()) members = parse_json(entry)->as_object();
  const auto changed = with_entry(syntax, text, {"s", "codex"}, members);
  return changed ? *changed : cat("refused: ", changed.error().message);
}

std::string jsonc(std::string_view text, std::string_view entry) {
  return edited(Syntax::kJsonc, text, entry);
}

std::string toml(std::string_view text, std::string_view entry) {
  return edited(Syntax::kToml, text, entry);
}

constexpr std::string_view kNew = R"({"command": "new", "args": []})";
constexpr std::string_view kLosesComment = "refused: a comment inside the entry would be lost";

BOOST_AUTO_TEST_SUITE(config_text)

BOOST_AUTO_TEST_CASE(only_the_json_values_that_differ_are_written) {
  BOOST_TEST(jsonc("\xEF\xBB\xBF// \"caf\xE9\n{\"u\": \"//\\\"\", \"n\": 1.50, /* } */ \"s\": {\n"
                   "\"c\\u006fdex\": {\"command\": \"old\", // why\n \"args\": [\"a\",],},},}",
                   kNew) ==
             "\xEF\xBB\xBF// \"caf\xE9\n{\"u\": \"//\\\"\", \"n\": 1.50, /* } */ \"s\": {\n"
             "\"c\\u006fdex\": {\"command\": \"new\", // why\n \"args\": [],},},}");
}

BOOST_AUTO_TEST_CASE(a_new_json_entry_is_written_as_the_file_is) {
  BOOST_TEST(jsonc("{\r\n\t\"a\": 1 // one\r\n}\r\n", R"({"command": "x"})") ==
             "{\r\n\t\"a\": 1, // one\r\n\t\"s\": {\r\n\t\t\"codex\": {\r\n\t\t\t\"command\": \"x\""
             "\r\n\t\t}\r\n\t}\r\n}\r\n");
  BOOST_TEST(jsonc("// mine", R"({"a": 1})") ==
             "// mine\n{\n  \"s\": {\n    \"codex\": {\n      \"a\": 1\n    }\n  }\n}\n");
  BOOST_TEST(parse_config(Syntax::kJson, jsonc(R"({"s": null})", kNew)).has_value());
}

BOOST_AUTO_TEST_CASE(a_file_with_no_object_has_nothing_to_remove) {
  for (const char* text : {"", "\xEF\xBB\xBF\n", "// {mine}\n"})
    BOOST_TEST(jsonc(text, "") == text);
}

BOOST_AUTO_TEST_CASE(only_one_byte_order_mark_is_skipped) {
  const std::string mark = "\xEF\xBB\xBF";
  for (const auto syntax : {Syntax::kJson, Syntax::kJsonc}) {
    BOOST_TEST(parse_config(syntax, mark + "{}").has_value());
    BOOST_TEST(!with_entry(syntax, mark + mark, {"s", "codex"}, std::nullopt).has_value());
  }
}

BOOST_AUTO_TEST_CASE(removing_a_new_entry_gives_the_old_text_back) {
  for (const char* text :
       {"{\n  \"s\": {\n    \"a\": {} // note\n  }\n}\n", "{\n  \"s\": {\n    \"a\": {},\n  },\n}",
        "{\r\n  \"s\": {\r\n    // none yet\r\n  }\r\n}"}) {
    BOOST_TEST(jsonc(jsonc(text, kNew), "") == text);
  }
  for (const char* text :
       {"", "a = 1\n", "# top\r\n[s.other]\r\na = \"\"\"\r\n[s.codex]\"\"\"\"\r\n"}) {
    BOOST_TEST(toml(toml(text, kNew), "") == text);
  }
}

BOOST_AUTO_TEST_CASE(a_json_entry_is_removed_from_any_position) {
  BOOST_TEST(jsonc(R"({"s": {"codex": {}, "a": 1}})", "") == R"({"s": { "a": 1}})");
  BOOST_TEST(jsonc(R"({"s": {"a": 1, "codex": {}}})", "") == R"({"s": {"a": 1 }})");
  BOOST_TEST(jsonc("{\"s\": { // note\n\"codex\": {}}}", "") == "{\"s\": { // note\n}}");
}

BOOST_AUTO_TEST_CASE(toml_keeps_its_comments_and_its_form) {
  constexpr std::string_view kWithLimit =
      R"({"command": "C:\\new", "args": [], "env": {"A": "#"}, "limit": 60})";
  BOOST_TEST(toml("# a\n[ s . \"codex\" ] # b\ncommand = 'old' # c\nargs = [\n 'x',\n]\n\n"
                  "# d\n[s.codex.env]\nA = '#'",
                  kWithLimit) ==
             "# a\n[ s . \"codex\" ] # b\ncommand = \"C:\\\\new\" # c\nargs = []\nlimit = 60\n\n"
             "# d\n[s.codex.env]\nA = '#'");
  BOOST_TEST(toml("[s]\ncodex.command = 'old'", kNew) ==
             "[s]\ncodex.command = \"new\"\ncodex.args = []\n");
  BOOST_TEST(toml("[s]\ncodex = {args = ['x'], command = 'old'} # e\n", kNew) ==
             "[s]\ncodex = {args = [], command = \"new\"} # e\n");
  BOOST_TEST(toml("[s]\ncodex = {command = 'old'}\na = 1\n", "") == "[s]\na = 1\n");
}

BOOST_AUTO_TEST_CASE(an_inline_toml_table_keeps_its_order_and_its_spelling) {
  BOOST_TEST(
      toml("s = { z = {a='},'}, codex = { wait = 20.0, command = 'old', env.B = '1' }, a = 0x1 }",
           R"({"wait": 20.0, "command": "new", "env": {"B": "1", "A": "2"}, "args": []})") ==
      R"(s = { z = {a='},'}, codex = { wait = 20.0, command = "new", env.B = '1', env.A = "2", args = [] }, a = 0x1 })");
  BOOST_TEST(toml("s.codex = {\n  # why\n  command = 'old', # how\n}\n", kNew) ==
             "s.codex = {\n  # why\n  command = \"new\", args = [], # how\n}\n");
  for (const char* text : {"s = {}", "s = { z = 2.0, a = 1_000 }", "s = {\r\n  a = 1,\r\n}"}) {
    BOOST_TEST(toml(toml(text, kNew), "") == text);
  }
  BOOST_TEST(toml("s = { codex.a = 1, z = 2.0, codex.b = 2 }", "") == "s = { z = 2.0 }");
}

BOOST_AUTO_TEST_CASE(no_comment_is_lost) {
  const std::string in_json = "{\"s\": {\"codex\": {\"args\": [ // why\n\"a\"]}}}";
  const std::string in_toml = "[s.codex]\nargs = [ # why\n'a']\n";
  for (const auto entry : {kNew, std::string_view()}) {
    BOOST_TEST(jsonc(in_json, entry) == kLosesComment);
    BOOST_TEST(toml(in_toml, entry) == kLosesComment);
  }
}

BOOST_AUTO_TEST_CASE(what_cannot_be_edited_is_refused_with_its_cause) {
  BOOST_TEST(contains(edited(Syntax::kJson, "{} // no", kNew), "plain JSON"));
  BOOST_TEST(contains(jsonc(std::string_view("\xFF\xFE{\0}\0", 6), kNew), "UTF-16"));
  BOOST_TEST(contains(jsonc("{/*\n*/\n\"a\" 1\n}", kNew), "line 3 is not valid JSON"));
  BOOST_TEST(contains(jsonc("{} /* open", kNew), "not valid JSON"));
  BOOST_TEST(contains(jsonc("[]", kNew), "holds an array"));
  BOOST_TEST(contains(jsonc(R"({"s": []})", kNew), "`s` is not an object"));
  BOOST_TEST(contains(jsonc(R"({"s": {"codex": {}, "codex": {}}})", ""), "rewriting more"));
  BOOST_TEST(contains(toml("a = ", kNew), "not valid TOML"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace shim::install
