// Logins, providers and upgrades, as they change under a running server.

#include <sys/mount.h>

#include "support/homes.h"
#include "support/mounts.h"
#include "support/scenario.h"

namespace shim::test {
namespace {

using namespace script;

BOOST_FIXTURE_TEST_SUITE(logins, Scenario)

BOOST_AUTO_TEST_CASE(a_gateway_needs_no_login) {
  environment["MOCK_KEY"] = "from-the-variable";
  configure(
      "model_providers.mock.requires_openai_auth = true\nmodel_providers.mock.env_key = "
      "'MOCK_KEY'");
  new_thread();
  BOOST_TEST(last_request().headers.at("authorization") == "Bearer from-the-variable");

  configure(cat(provider_that_needs_login(*this), "\nopenai_base_url = '", model.url(), "'"));
  new_thread();
  BOOST_TEST(!last_request().headers.contains("authorization"));
  BOOST_TEST(last_request().headers.at("originator") == "codex-mcp-shim");
}

BOOST_AUTO_TEST_CASE(a_relative_auth_command_starts_where_the_server_did) {
  write_script(project / "token", "echo from-the-project");
  write_script(outside / "token", "echo from-the-callers-folder");
  configure("model_providers.mock.auth.command = './token'");
  const auto thread = new_thread({{"cwd", outside.string()}});
  BOOST_TEST(last_request().headers.at("authorization") == "Bearer from-the-project");
  restart();
  BOOST_TEST(answers(thread));
  BOOST_TEST(last_request().headers.at("authorization") == "Bearer from-the-project");
}

BOOST_AUTO_TEST_CASE(a_new_login_is_used_by_the_next_turn_and_a_refresh_restarts_nothing) {
  ChatGpt& chatgpt = use_chatgpt(*this);
  model.on("serve", {in_background(), Say{"serving"}});
  const auto thread = new_thread({{"prompt", "serve"}});
  const auto first_codex = codex_pid();
  chatgpt.expire_tokens();
  BOOST_TEST(answers(thread));
  BOOST_TEST(chatgpt.refreshes >= 1);
  BOOST_TEST(answers(thread));
  BOOST_TEST(codex_pid() == first_codex);

  const Hold hold;
  model.on("slow", {hold, Say{"finished"}});
  const auto earlier = server().begin("codex", {{"prompt", "slow"}});
  await_arrivals(hold);
  chatgpt.log_in("second-account");
  const auto later = begin_reply(thread, "later");
  sync();
  hold.release();
  BOOST_TEST(server().await(earlier).text() == "finished");
  const auto result = server().await(later);
  BOOST_TEST(result.text() == "echo: later");
  BOOST_TEST(last_request().headers.at("chatgpt-account-id") == "second-account");
  BOOST_TEST(has(result.list("warnings"), kSleeper));
}

BOOST_AUTO_TEST_CASE(commands_run_after_an_upgrade_has_removed_the_old_folder) {
  // A mount stands for each release's folder, which saves copying the program.
  const auto install = [&](const char* name) {
    std::filesystem::create_directory(home.root / name);
    mount_privately(codex_program().parent_path().parent_path(), home.root / name, nullptr,
                    MS_BIND);
    std::filesystem::remove(home.root / "current");
    std::filesystem::create_directory_symlink(name, home.root / "current");
  };
  install("old");
  start({.env = {{"CODEX_BIN", home.root / "current/bin/codex"}}});
  model.on("serve", {in_background(), Say{"serving"}});
  new_thread({{"prompt", "serve"}});
  install("new");
  ::umount2((home.root / "old").c_str(), MNT_DETACH);

  model.on("work", {Run{"echo it ran"}, Say{"done"}});
  codex({{"prompt", "work"}});
  BOOST_TEST(has(last_request().tool_outputs, "it ran"));
  server().close();
  ::umount2((home.root / "new").c_str(), MNT_DETACH);
}

BOOST_AUTO_TEST_CASE(a_reply_can_move_a_thread_whose_provider_was_renamed) {
  const auto thread = new_thread();
  use_gateway(*this);
  for (const char* key :
       {"name", "wire_api", "request_max_retries", "stream_max_retries", "base_url"}) {
    drop_setting(cat("model_providers.mock.", key));
  }
  restart();
  BOOST_TEST(has(reply(thread, "stuck").text(), "config.model_provider"));
  BOOST_TEST(reply(thread, "typo", json_object(R"({"config": {"model_provider": "x"}})")).is_error);
  const auto moved =
      reply(thread, "on", json_object(R"({"config": {"model_provider": "gateway"}})"));
  BOOST_TEST(moved.text() == "echo: on");
  BOOST_TEST(moved.list("warnings").empty());
  restart();
  BOOST_TEST(answers(thread));
  BOOST_TEST(has(last_request().headers.at("authorization"), kGatewayKey));
  const auto kept =
      reply(new_thread(), "no", json_object(R"({"config": {"model_provider": "x"}})"));
  BOOST_TEST(has(kept.list("warnings"), "still has its provider `gateway`"));
}

BOOST_AUTO_TEST_CASE(a_profile_in_toml_1_1_works_and_its_thread_gets_a_name) {
  write_file(home.codex_home / "new.config.toml",
             "model = \"new\\x2dmodel\"\nfeatures = {\n  apps = false,\n}\n");
  start({.handshake = std::nullopt});
  must(server().request("initialize", json_object(R"({"protocolVersion": "2025-11-25",
      "capabilities": {}, "clientInfo": {"name": "an-editor", "version": "1"}})")));
  const auto thread =
      new_thread({{"prompt", "\nExplain the parser\nin detail"}, {"profile", "new"}});
  BOOST_TEST(last_request().model == "new-model");
  BOOST_TEST(answers(thread));
  BOOST_TEST(sent("thread/name/set").size() == 1);
  BOOST_TEST(eventually([&] {
    return contains(file_text(home.codex_home / "session_index.jsonl"),
                    "\"an-editor via codex-mcp-shim: Explain the parser\"");
  }));

  const auto named = [&](std::string_view subject) {
    return contains(file_text(home.codex_home / "session_index.jsonl"), cat("shim: ", subject));
  };
  model.on("Never ends", {script::Hold()});
  const auto running = server().begin("codex", {{"prompt", "Never ends"}});
  BOOST_TEST(eventually([&] { return named("Never ends"); }));
  new_thread({{"prompt", "Just before the exit"}});
  server().close();
  BOOST_TEST(eventually([&] { return named("Just before the exit"); }));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace shim::test
