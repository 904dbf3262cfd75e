#include <csignal>

#include "conversation.h"
#include "support/homes.h"

namespace shim::test {
namespace {

BOOST_FIXTURE_TEST_SUITE(failures, Conversation)

/// A failure in mid-turn gives its cause, and then the thread and what was said so far.
void check_failure(const ToolResult& result, std::string_view code, std::string_view cause) {
  BOOST_TEST(result.is_error);
  BOOST_TEST(result.error_code() == code);
  BOOST_TEST(has(result.text(), cause));
  BOOST_REQUIRE(result.texts.size() == 2);
  BOOST_TEST(!result.thread_id().empty());
  BOOST_TEST(has(result.texts[1], result.thread_id()));
}

BOOST_AUTO_TEST_CASE(a_model_failure_keeps_the_partial_answer_and_the_thread) {
  model.on("break", {script::Say{"so far so good"}, script::Fail{"the model gave up"}});
  const auto result = codex({{"prompt", "break"}});
  check_failure(result, "model_error", "the model gave up");
  BOOST_TEST(result.field("status") == "failed");
  BOOST_TEST(has(result.texts[1], "so far so good"));
  BOOST_TEST(reply(result.thread_id(), "again").text() == "echo: again");
}

BOOST_AUTO_TEST_CASE(each_cause_has_its_code) {
  const auto failing = [&](script::Step step) {
    model.on("break", {std::move(step)});
    return codex({{"prompt", "break"}});
  };
  check_failure(failing(script::HttpError{400, "no such model"}), "model_error", "no such model");
  check_failure(failing(script::Drop{}), "model_error", "disconnected");
  check_failure(failing(script::HttpError{401}), "not_logged_in", "codex login");
  check_failure(failing(script::HttpError{.status = 429, .type = "usage_limit_reached"}),
                "usage_limit", "usage limit");
  ask();
}

BOOST_AUTO_TEST_CASE(a_missing_login_names_the_command) {
  configure(provider_that_needs_login(*this));
  BOOST_TEST(has(refusal({}), "codex login"));
}

BOOST_AUTO_TEST_CASE(a_timeout_interrupts_the_turn) {
  ask();
  model.on("stall", {script::Say{"so far so good"}, script::Hold{}});
  const auto result = codex({{"prompt", "stall"}, {"timeout-seconds", 4}});
  check_failure(result, "timeout", "4");
  BOOST_TEST(result.field("status") == "interrupted");
  BOOST_TEST(has(result.texts[1], "so far so good"));
  BOOST_TEST(reply(result.thread_id(), "again", {{"timeout-seconds", "60"}}).text() ==
             "echo: again");
}

BOOST_AUTO_TEST_CASE(codex_is_started_again_after_it_exits) {
  const script::Hold hold;
  model.on("stall", {hold});
  const auto id = ask().thread_id();
  const auto call = server().begin("codex-reply", {{"threadId", id}, {"prompt", "stall"}});
  BOOST_REQUIRE(eventually([&] { return hold.arrivals() == 1; }));
  ::kill(static_cast<pid_t>(wires().at(0).pid), SIGKILL);
  check_failure(server().await(call), "codex_exited", "signal 9");
  BOOST_TEST(reply(id, "again").text() == "echo: again");
  BOOST_TEST(wires().size() == 2);
}

BOOST_AUTO_TEST_CASE(a_missing_codex_gives_the_remedy_and_is_found_once_installed) {
  const auto bin = home.root / "bin";
  must(os::make_private_folder(bin));
  // An empty or relative entry of PATH leads into the project, whose programs must not run.
  for (const char* planted : {"codex", "tools/codex"}) write_script(project / planted, "exit 1");
  start({.env = {{"CODEX_BIN", ""}, {"PATH", cat(":.:tools:", bin.string())}}});
  BOOST_TEST(has(refusal({}), "npm install -g @openai/codex"));
  BOOST_TEST(codex({{"prompt", "hello"}}).structured.is_null());
  BOOST_TEST(reply("01a2d0fb-f316-71b2-a665-bcb2d6949718", "hi").error_code() == "codex_missing");
  std::filesystem::create_symlink(codex_program(), bin / "codex");
  ask();
}

BOOST_AUTO_TEST_CASE(a_wrong_codex_bin_is_named) {
  start({.flags = {"--codex-bin", "/no/such/codex"}});
  BOOST_TEST(has(refusal({}), "/no/such/codex"));
}

BOOST_AUTO_TEST_CASE(npms_launcher_serves_as_codex) {
  start({.flags = {"--codex-bin", codex_launcher()}});
  BOOST_TEST(reach({{"sandbox", "workspace-write"}}) == "project");
}

BOOST_AUTO_TEST_CASE(a_codex_that_is_too_old_is_named_with_the_remedy) {
  start({.env = {{"CODEX_BIN", codex_program("0.153.4")}}});
  for (int attempt = 0; attempt < 2; ++attempt) {
    const std::string text = refusal({});
    BOOST_TEST(has(text, "0.153.4"));
    BOOST_TEST(has(text, "0.154.0"));
    BOOST_TEST(has(lower(text), "update"));
  }
}

BOOST_AUTO_TEST_CASE(a_broken_config_file_is_named_and_may_be_mended) {
  configure("this is not TOML");
  BOOST_TEST(has(refusal({}), "config.toml"));
  configure("");
  ask();
}

BOOST_AUTO_TEST_CASE(a_call_that_gets_no_thread_still_gives_its_warnings) {
  const auto result = codex(json_object(
      R"({"prompt": "hello", "config": {"effort": "high", "model_provider": "unknown"}})"));
  BOOST_TEST(result.is_error);
  BOOST_TEST(result.structured.is_null());
  BOOST_TEST_REQUIRE(result.texts.size() == 2);
  BOOST_TEST(has(result.texts[1], "Warnings:\n- `config.effort` has no effect."));
}

BOOST_AUTO_TEST_CASE(a_thread_that_another_program_holds_is_busy) {
  const auto id = start(legacy_server()).call("codex", {{"prompt", "mine"}}).thread_id();
  start();
  const auto result = reply(id, "may I?");
  BOOST_TEST(result.is_error);
  BOOST_TEST(result.error_code() == "thread_busy");
  BOOST_TEST(last_request().prompt() == "mine");
}

BOOST_AUTO_TEST_CASE(a_renamed_field_is_protocol_drift) {
  const auto drifted = write_script(
      home.root / "drifted-codex",
      cat(codex_program().string(), R"( "$@" | sed -u '/"turn\/completed"/s/"turn":/"run":/')"));
  start({.env = {{"CODEX_BIN", drifted}}});
  check_failure(codex({{"prompt", "hello"}}), "protocol_drift", "check-schema");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace shim::test
