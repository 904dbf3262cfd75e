#include "asking.h"

namespace shim::test {
namespace {

using Words = std::vector<std::string>;

struct CommandLine : EndToEnd {
  json::value session(json::object arguments = {}) {
    arguments["prompt"] = "go";
    const auto result = codex(std::move(arguments));
    BOOST_REQUIRE_MESSAGE(!result.is_error, result.text());
    return server().events("session_configured").back();
  }

  bool sandbox_is(std::string_view mode) const {
    return contains(join(last_request().developer_messages, ""), cat("` is `", mode, "`"));
  }

  /// Runs the binary through a link called `codex`, first on PATH, and `rest` after it.
  Launch as_codex(Words flags, const std::filesystem::path& rest = codex_program().parent_path()) {
    const auto link = user_home / "codex";
    if (!std::filesystem::exists(link)) std::filesystem::create_symlink(shim_program(), link);
    return {
        .flags = std::move(flags),
        .env = {{"CODEX_BIN", std::nullopt}, {"PATH", cat(user_home.string(), ":", rest.string())}},
        .program = link};
  }
};

BOOST_FIXTURE_TEST_SUITE(command_line, CommandLine)

BOOST_AUTO_TEST_CASE(flags_are_defaults_that_a_call_beats) {
  write_file(home.codex_home / "deep.config.toml",
             "model = \"loser\"\ndeveloper_instructions = \"From the profile\"\n");
  start({.flags = {"-p", "deep", "-m", "flagged", "-s", "workspace-write", "-a", "never", "-C",
                   outside, "-c", "model_reasoning_effort=high", "--disable", "multi_agent"}});
  const auto flagged = session();
  BOOST_TEST(text_at(flagged, "/cwd") == outside.string());
  BOOST_TEST(text_at(flagged, "/approval_policy") == "never");
  BOOST_TEST(last_request().model == "flagged");
  BOOST_TEST(last_request().effort == "high");
  BOOST_TEST(sandbox_is("workspace-write"));
  BOOST_TEST(has(last_request().developer_messages, "From the profile"));
  BOOST_TEST(!contains(join(last_request().tools, " "), "spawn_agent"));

  session({{"model", "called"}, {"sandbox", "read-only"}});
  BOOST_TEST(last_request().model == "called");
  BOOST_TEST(sandbox_is("read-only"));
}

BOOST_AUTO_TEST_CASE(the_old_form_ignores_codexs_flags_and_says_so) {
  start({.flags = {"-m", "stale", "--yolo", "-s", "danger-full-access", "-C", "/nowhere",
                   "--discover", "mcp-server", "-c", "model=hunter2", "--search"}});
  BOOST_TEST(text_at(session(), "/approval_policy") == "on-request");
  BOOST_TEST(last_request().model == "mock-model");
  BOOST_TEST(sandbox_is("read-only"));
  BOOST_TEST(server().request("server/discover").has_value());
  const std::string& log = server().error_output;
  BOOST_TEST(has(split(log, '\n').front(), cat("pid ", server().process().pid())));
  for (const auto* part : {"--model", "--yolo", "--search", "Drop the word `mcp-server`"}) {
    BOOST_TEST(has(log, part));
  }
  BOOST_TEST(!contains(log, "hunter2"));
}

BOOST_AUTO_TEST_CASE(strict_config_holds_in_both_forms_as_it_did) {
  configure("nonesuch = 1");
  Launch old = legacy_server();
  old.flags.emplace_back("--strict-config");
  BOOST_TEST(has(run(old).error_output, "unknown configuration field `nonesuch`"));
  for (const Words& flags : {Words{"--strict-config"}, Words{"mcp-server", "--strict-config"}}) {
    start({.flags = flags});
    const auto result = codex({{"prompt", "go"}});
    BOOST_TEST(result.is_error);
    BOOST_TEST(has(result.text(), "nonesuch"));
    BOOST_TEST(!contains(server().error_output, "ignored"));
  }
  BOOST_TEST(model.requests.empty());
}

BOOST_AUTO_TEST_CASE(the_old_form_takes_every_flag_that_the_removed_server_did) {
  Launch help = legacy_server();
  help.flags = {"--help"};
  const std::string text = run(help).output;
  Words flags;
  for (const auto line : split(text, '\n')) {
    const auto at = line.find("--");
    if (at != 6 || contains(line, "--help") || contains(line, "--version")) continue;
    const auto words = split(line.substr(at), ' ');
    flags.emplace_back(words.front());
    if (words.size() > 1) flags.emplace_back("x");
  }
  BOOST_TEST(flags.size() > 20);
  flags.emplace_back("mcp-server");
  const auto finished = run({.flags = flags});
  BOOST_TEST(finished.status.success(), finished.error_output);
}

BOOST_AUTO_TEST_CASE(a_wrong_flag_exits_2_and_is_named) {
  const std::vector<std::pair<Words, std::string>> wrong{
      {{"--sandbx", "read-only"}, "`--sandbx`"},
      {{"mcp-server", "--nonesuch"}, "`--nonesuch`"},
      {{"-s", "everything"}, "`--sandbox`"},
      {{"-m"}, "`-m`"},
      {{"-m", "--no-events"}, "`-m` needs"},
      {{"--no-events=maybe"}, "`--no-events`"},
      {{"--isolated-home", "/some/where"}, "--isolated-home=/some/where"},
      {{"-c", "novalue"}, "`--config`"},
      {{"--yolo"}, "`--yolo`"},
      {{"-C", "nowhere"}, "`--cd`"},
      {{"mcp-serve"}, "`mcp-server`"}};
  for (const auto& [flags, named] : wrong) {
    const auto finished = run({.flags = flags});
    BOOST_TEST(has(finished.status.describe(), " 2"));
    BOOST_TEST(has(finished.error_output, named));
    BOOST_TEST(finished.output == "");
  }
}

BOOST_AUTO_TEST_CASE(help_has_every_flag_that_the_guide_applies) {
  const auto help = run({.flags = {"--help"}});
  BOOST_TEST(help.status.success());
  const std::string guide = file_text(source_folder() / "docs/migrating.md");
  std::size_t checked = 0;
  for (const auto line : split(guide, '\n')) {
    if (!line.starts_with("| `-") || !contains(line, "| applied |")) continue;
    for (const auto word : split(line, '`')) {
      if (!word.starts_with('-')) continue;
      BOOST_TEST(has(help.output, word));
      ++checked;
    }
  }
  BOOST_TEST(checked > 10);
}

BOOST_AUTO_TEST_CASE(named_codex_it_serves_the_old_command_and_hands_on_the_rest) {
  start(as_codex({"-m", "stale", "mcp-server"}));
  BOOST_TEST(codex({{"prompt", "go"}}).text() == "echo: go");
  BOOST_TEST(last_request().model == "mock-model");
  BOOST_TEST(has(run(as_codex({"--version"})).output, cat("codex-cli ", codex_release())));

  write_script(outside / "codex", R"(printf '[%s]' "$@"; exit 7)");
  const auto handed = run(as_codex({"-m", "mcp-server", "exec", "a b", "", "mcp-server"}, outside));
  BOOST_TEST(handed.output == "[-m][mcp-server][exec][a b][][mcp-server]");
  BOOST_TEST(has(handed.status.describe(), " 7"));
}

BOOST_AUTO_TEST_CASE(it_never_takes_itself_for_codex) {
  BOOST_TEST(has(run(as_codex({"--version"}, outside)).status.describe(), " 127"));
  Launch launch = as_codex({"mcp-server"}, outside);
  launch.env["CODEX_BIN"] = launch.program;
  start(launch);
  BOOST_TEST(has(to_json(codex({{"prompt", "go"}}).raw), "codex_missing"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace shim::test
