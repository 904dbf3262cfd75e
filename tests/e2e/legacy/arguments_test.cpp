#include "conversation.h"

namespace shim::test {
namespace {

BOOST_FIXTURE_TEST_SUITE(arguments, Conversation)

BOOST_AUTO_TEST_CASE(the_prompt_arrives_as_it_is) {
  const std::string prompt = " --help $(touch x) `id` \"quoted\" \\n\r\n\t你好🙂 ";
  BOOST_TEST(seen({{"prompt", prompt}}).prompt() == prompt);
  BOOST_TEST(ask({{"prompt", ""}}).field("status") == "completed");
  BOOST_TEST(last_request().prompt() == "");
}

BOOST_AUTO_TEST_CASE(model_beats_config_model) {
  const json::object config{{"model", "from-config"}};
  BOOST_TEST(seen().model == "mock-model");
  BOOST_TEST(seen({{"config", config}}).model == "from-config");
  BOOST_TEST(ask({{"model", "chosen"}, {"config", config}}).field("model") == "chosen");
  BOOST_TEST(last_request().model == "chosen");
}

BOOST_AUTO_TEST_CASE(cwd_is_where_commands_run_and_instructions_are_found) {
  model.on("where", {script::Run{"cat place"}, script::Say{"here"}});
  const auto works_in = [&](const json::value& cwd, const std::filesystem::path& folder) {
    write_file(folder / "place", cat("<", folder.string(), ">"));
    write_file(folder / "AGENTS.md", cat("Rules of ", folder.string(), "."));
    const ModelRequest& request = seen({{"prompt", "where"}, {"cwd", cwd}});
    BOOST_TEST(has(request.tool_outputs, cat("<", folder.string(), ">")));
    BOOST_TEST(has(request.context, cat("Rules of ", folder.string(), ".")));
  };
  works_in(nullptr, project);
  works_in(json::value(outside.string()), outside);
  works_in("sub/the 目录", project / "sub/the 目录");
  works_in("~/work", user_home / "work");
}

BOOST_AUTO_TEST_CASE(a_cwd_that_is_no_directory_is_refused) {
  write_file(project / "a-file", "");
  BOOST_TEST(has(refusal({{"cwd", "nowhere"}}), "nowhere"));
  BOOST_TEST(has(refusal({{"cwd", "a-file"}}), "a-file"));
}

BOOST_AUTO_TEST_CASE(config_is_dotted_nested_or_quoted) {
  BOOST_TEST(has(seen().tools, "spawn_agent"));
  const std::string_view dotted =
      R"({"features.multi_agent": false, "model_reasoning_effort": "high"})";
  const std::string_view nested =
      R"({"features": {"multi_agent": false}, "model_reasoning_effort": "high"})";
  for (const json::value& config :
       {must(parse_json(dotted)), must(parse_json(nested)), json::value(nested)}) {
    const ModelRequest& request = seen({{"config", config}});
    BOOST_TEST(request.effort == "high");
    BOOST_TEST(!has(request.tools, "spawn_agent"));
  }
}

BOOST_AUTO_TEST_CASE(config_takes_nulls_and_whole_floats) {
  write_file(project / "AGENTS.md", std::string(99, 'a') + "bc");
  const auto config = json_object(R"({"model": null, "project_doc_max_bytes": 100.0})");
  BOOST_TEST(seen({{"config", config}}).model == "mock-model");
  BOOST_TEST(has(last_request().context, "aab\n"));
}

BOOST_AUTO_TEST_CASE(instructions_go_where_they_are_named) {
  const ModelRequest& request = seen({{"base-instructions", "BASE"},
                                      {"developer-instructions", "DEVELOPER"},
                                      {"compact-prompt", "SQUEEZE"}});
  BOOST_TEST(request.instructions == "BASE");
  BOOST_TEST(has(request.developer_messages, "DEVELOPER"));
  BOOST_TEST(!has(to_json(request.raw), "SQUEEZE"));
  BOOST_TEST(has(seen().instructions, "Codex"));
}

BOOST_AUTO_TEST_CASE(the_compact_prompt_is_what_a_compaction_asks) {
  model.on("fill up", {script::Usage{.input = 90'000}, script::Say{"full"}});
  model.on("SQUEEZE", {script::Say{"the summary"}});
  const auto first = ask({{"prompt", "fill up"},
                          {"compact-prompt", "SQUEEZE"},
                          {"config", json::object{{"model_auto_compact_token_limit", 80'000}}}});
  BOOST_TEST(reply(first.thread_id(), "go on").text() == "echo: go on");
  BOOST_TEST(model.requests.at(1).prompt() == "SQUEEZE");
  BOOST_TEST(has(last_request().user_messages, "the summary"));
}

BOOST_AUTO_TEST_CASE(a_setting_comes_from_the_call_the_profile_the_flags_or_codex) {
  configure("model_reasoning_effort = \"minimal\"\ndeveloper_instructions = \"FROM CODEX\"");
  write_profile("deep", "model = \"profile\"\r\nmodel_reasoning_effort = \"high\"\r\n");
  start({.flags = {"-m", "flag", "-c", "model_reasoning_effort=low"}});
  const auto chosen = [&](std::string_view arguments) {
    const ModelRequest& request = seen(json_object(arguments));
    BOOST_TEST(has(request.developer_messages, "FROM CODEX"));
    return cat(request.model, " ", request.effort);
  };
  BOOST_TEST(chosen("{}") == "flag low");
  BOOST_TEST(chosen(R"({"profile": "deep"})") == "profile high");
  BOOST_TEST(chosen(R"({"profile": "deep", "model": "call"})") == "call high");
  BOOST_TEST(chosen(R"({"profile": "deep", "config": {"model_reasoning_effort": "medium"}})") ==
             "profile medium");
}

BOOST_AUTO_TEST_CASE(a_profile_that_is_missing_broken_or_a_path_is_refused) {
  write_profile("broken", "model = = 1");
  write_file(home.root / "above.config.toml", "");
  BOOST_TEST(has(refusal({{"profile", "absent"}}), "absent.config.toml"));
  BOOST_TEST(has(refusal({{"profile", "broken"}}), "broken"));
  BOOST_TEST(has(refusal({{"profile", "../above"}}), "path"));
}

BOOST_AUTO_TEST_CASE(null_is_absent_and_the_plan_tool_flag_is_ignored) {
  json::object arguments{{"include-plan-tool", true}};
  for (const char* name :
       {"model", "cwd", "sandbox", "approval-policy", "config", "base-instructions",
        "developer-instructions", "compact-prompt", "profile", "timeout-seconds"}) {
    arguments[name] = nullptr;
  }
  const ModelRequest& plain = seen();
  const ModelRequest& nulls = seen(arguments);
  BOOST_TEST(nulls.model == plain.model);
  BOOST_TEST(nulls.instructions == plain.instructions);
  BOOST_TEST(nulls.developer_messages == plain.developer_messages);
  BOOST_TEST(nulls.tools == plain.tools);
}

BOOST_AUTO_TEST_CASE(a_bad_argument_is_named_and_starts_nothing) {
  BOOST_TEST(has(refusal({{"prompt", nullptr}}), "`prompt`"));
  BOOST_TEST(has(refusal({{"prompt", 7}}), "`prompt`"));
  BOOST_TEST(has(refusal({{"model", true}}), "`model`"));
  BOOST_TEST(has(refusal({{"config", "no object"}}), "`config`"));
  BOOST_TEST(has(refusal({{"sandbox", "full"}}), "danger-full-access"));
  BOOST_TEST(has(refusal({{"approval-policy", "always"}}), "on-request"));
  BOOST_TEST(has(refusal({{"timeout-seconds", "soon"}}), "`timeout-seconds`"));
  BOOST_TEST(has(refusal({{"timeout-seconds", -1}}), "`timeout-seconds`"));
  const std::string misspelt = refusal({{"approval_policy", "never"}});
  BOOST_TEST(has(misspelt, "`approval_policy`"));
  BOOST_TEST(has(misspelt, "`approval-policy`"));
  BOOST_TEST(has(refusal({{"sandbox_mode", "danger-full-access"}}), "`sandbox`"));
  BOOST_TEST(codex({}).structured.is_null());
  BOOST_TEST(wires().empty());
  ask();
}

BOOST_AUTO_TEST_CASE(a_setting_that_codex_refuses_is_named) {
  BOOST_TEST(has(refusal({{"config", json::object{{"model_provider", "nobody"}}}}), "nobody"));
  ask();
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace shim::test
