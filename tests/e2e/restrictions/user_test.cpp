// What the user has set up: rules, hooks, denials, credentials and memories.

#include "restricted.h"

namespace shim::test {

BOOST_FIXTURE_TEST_SUITE(users_restrictions, Restricted)

BOOST_AUTO_TEST_CASE(no_rule_lifts_a_read_only_review_or_job_but_codex_keeps_the_rules) {
  start(with());
  const auto older = ask("hello").field("thread_id");
  add_rule(*this, {"git", "checkout"}, "allow");
  restart(with());
  BOOST_TEST(follow(older, "wipe").field("answer") == "tried");
  job("codex_start", {{"prompt", "wipe"}, {"sandbox", "read-only"}});
  BOOST_TEST(has(last_output(), "index.lock"));
  // This thread is loaded with the rules in force when the follow-up comes.
  const auto plain = new_thread({{"sandbox", "read-only"}});
  BOOST_TEST(follow(plain, "wipe").field("answer") == "tried");

  model.otherwise([](const ModelRequest& request) {
    return request.round == 0 ? script::Script{script::Run{"git checkout work.txt"}}
                              : script::Script{script::Fail{}};
  });
  job("codex_rework", {{"thread_id", older}, {"findings", json::array{"Undo it"}}});
  BOOST_TEST(has(last_output(), "index.lock"));
  BOOST_TEST(work_survives());

  BOOST_TEST(reply(plain, "wipe").text() == "tried");
  BOOST_TEST(!work_survives());
}

BOOST_AUTO_TEST_CASE(no_hook_approves_a_way_out_of_a_read_only_follow_up) {
  add_hook(
      *this, "PermissionRequest",
      R"(echo '{"hookSpecificOutput": {"hookEventName": "PermissionRequest", "decision": {"behavior": "allow"}}}')");
  model.on("escalate", {script::Run{"git checkout work.txt", "Please"}, script::Say{"tried"}});
  start(with());
  const auto thread = new_thread({{"sandbox", "read-only"}});
  BOOST_TEST(follow(thread, "escalate").field("answer") == "tried");
  BOOST_TEST(work_survives());
  BOOST_TEST(reply(thread, "escalate").text() == "tried");
  BOOST_TEST(!work_survives());
}

BOOST_AUTO_TEST_CASE(an_old_thread_gets_the_denials_of_a_new_default_profile) {
  write_file(outside / "key", "swordfish");
  model.on("pry", {script::Run{cat("cat ", (outside / "key").string())}, script::Say{"pried"}});
  keep_settings("permissions.plain.extends = ':workspace'");
  configure("default_permissions = 'plain'");
  const auto thread = new_thread();
  configure("");
  deny_read(*this, outside);
  restart();
  BOOST_TEST(reply(thread, "pry").text() == "pried");
  BOOST_TEST(!has(last_output(), "swordfish"));
  BOOST_TEST(can_write(thread, project));
}

BOOST_AUTO_TEST_CASE(a_denied_file_cannot_be_read_from_the_copies_that_a_job_keeps) {
  write_file(project / "key", "swordfish");
  deny_read(*this, project / "key");
  model.on("pry", {script::Run{cat("cat work.txt; grep -rah swordfis[h] ",
                                   (home.codex_home / "mcp-shim/jobs").string())},
                   script::Say{"pried"}});
  start(with());
  for (const bool worktree : {true, true, false}) {
    const auto result = job("codex_start", {{"prompt", "pry"}, {"worktree", worktree}});
    BOOST_TEST(result.field("state") == "done", result.text());
    BOOST_TEST(has(last_output(), "uncommitted"));
    BOOST_TEST(!has(last_output(), "swordfish"));
  }
  BOOST_TEST(codex({{"prompt", "pry"}, {"sandbox", "read-only"}}).text() == "pried");
  BOOST_TEST(!has(last_output(), "swordfish"));
}

BOOST_AUTO_TEST_CASE(a_launchs_key_is_never_stored_or_shown_and_todays_applies) {
  const auto with_key = [](std::string_view key) {
    return with({"-c", cat("model_providers.mock.experimental_bearer_token=", key)});
  };
  const auto key_sent = [&] { return last_request().headers.at("authorization"); };
  const auto record_of = [&](std::string_view id) {
    return home.codex_home / cat("mcp-shim/threads/", id, ".json");
  };
  const auto use_profile_key = [&](std::string_view key) {
    write_file(home.codex_home / "mine.config.toml",
               cat("model_providers.mock.experimental_bearer_token = '", key, "'"));
  };
  use_profile_key("profile-one");
  start(with_key("launch-one"));
  const auto thread = new_thread();
  BOOST_TEST(key_sent() == "Bearer launch-one");
  const auto profiled = new_thread({{"profile", "mine"}});
  const auto own = new_thread(
      {{"config", json::object{{"model_providers.mock.experimental_bearer_token", "calls-own"}}}});
  BOOST_TEST(!has(file_text(record_of(thread)) + file_text(record_of(profiled)), "-one"));

  const script::Hold hold;
  model.on("wait", {hold, script::Say{"done"}});
  const auto job = server().call("codex_start", {{"prompt", "wait"}}).field("job_id");
  await_arrivals(hold);
  BOOST_TEST(key_sent() == "Bearer launch-one");
  for (const auto& process : processes()) {
    if (process.pid != server().process().pid()) BOOST_TEST(!has(process.command, "launch-one"));
  }
  hold.release();
  server().call("codex_status", {{"job_id", job}, {"wait_seconds", 55}});

  // As the first release wrote it, with the launch's key.
  const auto older = new_thread();
  write_file(
      record_of(older),
      cat(R"({"format":1,"cwd":")", project.string(),
          R"(","model":"mock-model","model_provider":"mock",)",
          R"("sandbox":{"type":"readOnly","networkAccess":false},"permission_rules":{},"approval":"on-request","reviewer":"user",)",
          R"("config":{"model_providers":{"mock":{"experimental_bearer_token":"launch-one"}}}})"));
  restart(with());
  BOOST_TEST(answers(older));
  BOOST_TEST(key_sent() == "Bearer launch-one");

  use_profile_key("profile-two");
  restart(with_key("launch-two"));
  for (const auto& [id, key] : {std::pair(thread, "launch-two"),
                                {older, "launch-two"},
                                {profiled, "profile-two"},
                                {own, "calls-own"}}) {
    BOOST_TEST(answers(id));
    BOOST_TEST(key_sent() == cat("Bearer ", key));
  }
  BOOST_TEST(!has(file_text(record_of(older)), "launch-"));
}

BOOST_AUTO_TEST_CASE(our_threads_make_no_memories_unless_a_call_asks) {
  configure("features.memories = true");
  const auto memory_mode_is_off = [&](json::object arguments) {
    const auto id = new_thread(std::move(arguments));
    for (const auto& file :
         std::filesystem::recursive_directory_iterator(home.codex_home / "sessions")) {
      if (contains(file.path().string(), id))
        return contains(file_text(file), R"("memory_mode":"disabled")");
    }
    throw std::runtime_error("no rollout");
  };
  BOOST_TEST(memory_mode_is_off({}));
  BOOST_TEST(!memory_mode_is_off({{"config", json::object{{"memories.generate_memories", true}}}}));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace shim::test
