// Tasks from start to end.

#include "e2e/opencode/task_world.h"

namespace shim::test {
namespace {

using namespace script;

BOOST_FIXTURE_TEST_SUITE(tasks, Shared<TaskWorld>, *Shared<TaskWorld>::for_suite())

BOOST_AUTO_TEST_CASE(a_run_gives_its_output_and_the_records_hold_no_text) {
  oc.model.on("a private prompt", {Think{"hm"}, Say{"完成了 🙂\nsecond line", "", 3}});
  const auto done = oc.run_task("a private prompt");
  BOOST_TEST(is(done, "completed"));
  BOOST_TEST(done.field("output") == "完成了 🙂\nsecond line");
  BOOST_TEST(must(parse_json(done.text())) == done.structured);
  BOOST_TEST(oc.last_request().prompt() == "a private prompt");

  const std::string stored = all_text_in(oc.records());
  BOOST_TEST(has(stored, done.field("sessionId")));
  BOOST_TEST(!contains(stored, "private prompt"));
  BOOST_TEST(!contains(stored, "second line"));
}

BOOST_AUTO_TEST_CASE(an_output_that_is_too_long_is_cut_and_kept_whole_in_a_file) {
  constexpr std::size_t kLimit = std::size_t{512} << 10U;
  std::string start;
  while (start.size() < kLimit) start += "a line.\n";
  start.pop_back();
  // The limit falls inside the first character that is not ASCII.
  const std::string whole = start + "完成";
  oc.model.on("say a lot", {Say{whole}});
  const auto done = oc.fresh("say a lot");
  BOOST_TEST(is(done, "completed"));
  BOOST_TEST((done.field("output") == start));
  BOOST_TEST((file_text(done.field("outputFile")) == whole));
  BOOST_TEST(has(join(done.list("warnings"), "\n"), done.field("outputFile")));
  BOOST_TEST(oc.task("status", done).field("outputFile") == done.field("outputFile"));
  BOOST_TEST(member(oc.fresh("hello").structured, "outputFile") == nullptr);
}

BOOST_AUTO_TEST_CASE(configure_lists_models_without_keys_and_keeps_settings) {
  const auto listed = oc.client().call("opencode.configure", {});
  BOOST_TEST(has(listed.text(), R"({"id":"mock/m1","contextLimit":1000000})"));
  BOOST_TEST(has(listed.text(), R"({"defaultModel":null,"reuseHours":24,"cleanupDays":30})"));
  BOOST_TEST(!contains(to_json(listed.raw), kOpenCodeApiKey));

  BOOST_TEST(refused(oc.client().call("opencode_configure", {{"defaultModel", "mock/m22"}}),
                     "Did you mean `mock/m2`"));
  oc.client().call("opencode_configure", {{"defaultModel", " MOCK/m2 "}});
  oc.connect();
  BOOST_TEST(oc.run_task("hello").field("model") == "mock/m2");
  BOOST_TEST(oc.last_request().model == "m2");
  oc.client().call("opencode_configure", {{"defaultModel", ""}});
  BOOST_TEST(oc.run_task("hello").field("model") == "mock/m1");
}

BOOST_AUTO_TEST_CASE(an_idle_session_with_the_same_model_is_reused) {
  const auto first = oc.fresh("first");
  const std::string session = first.field("sessionId");
  BOOST_TEST(oc.run_task("second").field("sessionId") == session);
  BOOST_TEST(has(oc.last_request().user_messages, "first"));
  BOOST_TEST(oc.task("status", first).field("output") == "echo: first");

  BOOST_TEST(oc.run_task("other", {{"model", "mock/m2"}}).field("sessionId") != session);
  const auto moved = oc.run_task("moved", {{"model", "mock/m2"}, {"sessionId", session}});
  BOOST_TEST(moved.field("sessionId") == session);
  BOOST_TEST(oc.last_request().model == "m2");

  oc.client().call("opencode_configure", {{"reuseHours", 0}});
  oc.run_task("alone");
  BOOST_TEST(oc.last_request().user_messages.size() == 1U);
  oc.client().call("opencode_configure", {{"reuseHours", 24}});
}

BOOST_AUTO_TEST_CASE(a_client_reuses_its_own_session_and_that_of_another_only_once_it_has_gone) {
  const auto run = [&](McpClient& client) {
    return oc.wait(client.call("opencode_run", {{"prompt", "go on"}}));
  };
  McpClient& one = oc.connect();
  const auto plan = oc.fresh("make a plan");
  BOOST_TEST(!plan.structured.as_object().contains("sessionReused"));
  McpClient& two = oc.connect();
  const auto beside = run(two);
  BOOST_TEST(beside.field("sessionId") != plan.field("sessionId"));
  const auto carried_out = run(one);
  BOOST_TEST(carried_out.field("sessionId") == plan.field("sessionId"));
  BOOST_TEST(carried_out.structured.at("sessionReused") == true);

  const auto pid = one.process().pid();
  one.process().kill();
  BOOST_REQUIRE(oc.eventually([&] { return !is_running(pid); }));
  BOOST_TEST(run(two).field("sessionId") == beside.field("sessionId"));
  BOOST_TEST(run(oc.connect()).field("sessionId") == plan.field("sessionId"));
}

BOOST_AUTO_TEST_CASE(a_full_context_is_summarised_before_reuse) {
  oc.model.on("nearly fill", {Say{"not yet"}, Usage{549'000, 999}});
  oc.model.on("now fill", {Say{"full"}, Usage{549'000, 1000}});
  oc.model.on("## Objective", {Say{"## Objective\nThe gist."}});
  const json::object same{{"sessionId", oc.fresh("nearly fill").field("sessionId")}};
  oc.run_task("now fill", same);
  BOOST_TEST(!contains(to_json(oc.last_request().raw), "The gist."));
  BOOST_TEST(oc.run_task("go on", same).field("output") == "echo: go on");
  BOOST_TEST(has(to_json(oc.last_request().raw), "The gist."));
}

BOOST_AUTO_TEST_CASE(a_summary_that_failed_does_not_take_the_next_tasks_turn) {
  oc.model.on("fill up", {Say{"full"}, Usage{600'000, 1}});
  oc.model.on("## Objective", {HttpError{400, "no summary"}});
  const json::object same{{"sessionId", oc.fresh("fill up").field("sessionId")}};
  oc.run_task("unlucky", same);
  oc.model.on("## Objective", {Say{"## Objective\nThe second gist."}});
  BOOST_TEST(oc.run_task("once more", same).field("output") == "echo: once more");
  BOOST_TEST(oc.last_request().prompt() == "once more");
}

BOOST_AUTO_TEST_CASE(a_cancelled_instruction_does_not_go_out_with_the_next_task) {
  const Hold hold;
  oc.model.on("burn it down", {hold});
  const auto started = oc.begin("burn it down");
  BOOST_REQUIRE(oc.eventually([&] { return hold.arrivals() > 0; }));
  BOOST_TEST(is(oc.task("cancel", started), "cancelled"));
  BOOST_TEST(oc.run_task("unrelated").field("output") == "echo: unrelated");
  BOOST_TEST(oc.last_request().user_messages.size() == 1U);
}

BOOST_AUTO_TEST_CASE(an_earlier_tasks_background_command_does_not_replace_the_answer) {
  const std::string waiter = "sh -c 'until [ -e built ]; do sleep 0.1; done'";
  Call build = oc.shell(oc.is_v1 ? waiter + " >/dev/null 2>&1 &" : waiter);
  if (!oc.is_v1) build.arguments["background"] = true;
  const Hold hold;
  oc.model.on("build behind", {build, Say{"building"}});
  oc.model.on("meanwhile", {hold, Say{"my own answer"}});
  const auto first = oc.fresh("build behind");
  oc.respond(first, "once");
  BOOST_TEST(oc.wait(first).field("output") == "building");
  const auto second = oc.begin("meanwhile");
  BOOST_REQUIRE(oc.eventually([&] { return hold.arrivals() > 0; }));
  write_file(oc.project / "built", "");
  BOOST_REQUIRE(oc.eventually([&] { return !oc.runs("-e built"); }));
  hold.release();
  BOOST_TEST(has(oc.wait(second).field("output"), "my own answer"));
}

BOOST_AUTO_TEST_CASE(a_long_turn_gives_its_last_answer) {
  write_file(oc.project / "notes", "text\n");
  Script turn;
  for (int limit = 1; limit <= 9; ++limit) {
    turn.emplace_back(Say{"reading"});
    turn.emplace_back(Call{
        "read",
        {{oc.is_v1 ? "filePath" : "path", (oc.project / "notes").string()}, {"limit", limit}}});
  }
  turn.emplace_back(Say{"read it all"});
  oc.model.on("read a lot", turn);
  BOOST_TEST(oc.run_task("read a lot").field("output") == "read it all");
}

BOOST_AUTO_TEST_CASE(a_started_task_can_be_followed_and_keeps_its_session_to_itself) {
  const Hold hold;
  oc.model.on("hold on", {hold, Say{"released"}});
  const auto started = oc.begin("hold on");
  BOOST_TEST(is(started, "accepted"));
  BOOST_TEST(started.structured.at("pollIntervalSeconds") == 5);
  BOOST_TEST(is(oc.task("status", started), "accepted"));
  BOOST_TEST(is(oc.task("wait", started, {{"waitSeconds", 1}}), "accepted"));

  const json::object session{{"sessionId", started.field("sessionId")}};
  BOOST_TEST(refused(oc.run_task("me too", session), "is busy"));
  BOOST_TEST(refused(oc.sessions("delete", session), "is active"));
  BOOST_TEST(refused(oc.sessions("shutdown_server"), started.field("sessionId")));
  const auto beside =
      oc.client().call("opencode.run", {{"prompt", "beside"}, {"asynchronous", true}});
  BOOST_TEST(is(beside, "accepted"));
  BOOST_TEST(beside.field("sessionId") != started.field("sessionId"));
  BOOST_TEST(oc.wait(beside).field("output") == "echo: beside");

  oc.client().cancel(oc.client().begin("opencode_task",
                                       {{"action", "wait"}, {"taskId", started.field("taskId")}}));
  hold.release();
  BOOST_TEST(oc.wait(started).field("output") == "released");
  const auto late = oc.task("cancel", started);
  BOOST_TEST(is(late, "completed"));
  BOOST_TEST(late.field("output") == "");
}

BOOST_AUTO_TEST_CASE(a_model_error_fails_the_task_and_never_gives_an_earlier_answer) {
  oc.model.on("go wrong", {HttpError{400, "no such luck"}});
  oc.fresh("an earlier task");
  const auto failed = oc.run_task("go wrong");
  BOOST_TEST(is(failed, "failed"));
  BOOST_TEST(has(failed.field("error"), "no such luck"));
  BOOST_TEST(failed.field("errorCode") == "model_error");
  BOOST_TEST(code_of(failed) == "model_error");
  BOOST_TEST(failed.field("output") == "");
  BOOST_TEST(oc.task("status", failed).structured == failed.structured);
}

BOOST_AUTO_TEST_CASE(a_model_that_says_nothing_is_no_clean_success) {
  oc.model.on("keep quiet", {Say{" "}});
  BOOST_TEST(has(warnings_of(oc.fresh("keep quiet")), "without an answer"));
}

BOOST_AUTO_TEST_CASE(a_model_that_is_being_tried_again_is_reported) {
  oc.model.on("be overloaded", {HttpError{500, "try later"}});
  const auto started = oc.begin("be overloaded");
  BOOST_TEST(oc.eventually(
      [&] { return contains(oc.task("status", started).field("retrying"), "try later"); }));
  BOOST_TEST(is(oc.sessions("cancel", {{"sessionId", started.field("sessionId")}}), "cancelled"));
}

BOOST_AUTO_TEST_CASE(an_answer_that_opencode_continues_keeps_its_earlier_parts) {
  // 1.x goes on after a stream that ends with no reason, and 2.x after the output limit too.
  const json::value reason = oc.is_v1 ? json::value() : json::value("length");
  const std::size_t parts = oc.is_v1 ? 10 : 3;
  oc.model.otherwise([=](const ModelRequest& request) {
    if (!contains(join(request.user_messages, ""), "count in parts")) {
      return Script{Say{"echo: " + request.prompt()}};
    }
    const std::size_t part = request.assistant_messages.size();
    if (part + 1 == parts) return Script{Say{"end"}};
    return Script{Say{cat(part, ",")}, RawItem{{{"finish_reason", reason}}}};
  });
  const auto done = oc.fresh("count in parts");
  BOOST_TEST(is(done, "completed"));
  BOOST_TEST(done.field("output") == (oc.is_v1 ? "0,1,2,3,4,5,6,7,8,end" : "0,1,end"));
  BOOST_TEST(oc.task("status", done).structured == done.structured);
  oc.sessions("delete", {{"sessionId", done.field("sessionId")}});
}

BOOST_AUTO_TEST_CASE(a_question_does_not_hang_a_task) {
  oc.model.on("ask me", {Call{"question", json_object(R"({"questions": [{"question": "Which?",
                   "header": "h", "options": [{"label": "a", "description": "a"}]}]})")},
                         Say{"decided alone"}});
  BOOST_TEST(oc.run_task("ask me").field("output") == "decided alone");
}

BOOST_AUTO_TEST_CASE(a_task_is_complete_only_when_its_background_subagent_is) {
  const Hold hold;
  oc.model.on("hand it off", {oc.subagent("general", "the side job", true), Say{"handed off"}});
  oc.model.on("the side job", {hold, Say{"side result"}});
  oc.model.on("side result", {Say{"all is in"}});
  const auto started = oc.client().call(
      "opencode_run",
      {{"prompt", "hand it off"}, {"asynchronous", true}, {"backgroundSubagents", true}});
  BOOST_TEST(oc.eventually([&] { return hold.arrivals() > 0; }));
  BOOST_TEST(is(oc.task("wait", started, {{"waitSeconds", 1}}), "accepted"));
  hold.release();
  BOOST_TEST(oc.wait(started).field("output") == "all is in");
}

BOOST_AUTO_TEST_CASE(cancel_rejects_requests_and_stops_subagents_and_their_commands) {
  oc.model.on("split up", {oc.subagent("general", "sleep long", true), oc.shell("touch late"),
                           Say{"too late"}});
  oc.model.on("sleep long", {oc.shell("sleep 611"), Say{"woke"}});
  const auto started = oc.begin("split up");
  json::array requests;
  BOOST_REQUIRE(oc.eventually([&] {
    requests = oc.sessions("permissions").structured.at("permissions").as_array();
    return requests.size() == 2;
  }));
  for (const auto& request : requests) {
    if (request.at("agent") != "general") continue;
    oc.sessions("respond_permission", {{"permissionId", request.at("id")}, {"response", "once"}});
  }
  BOOST_TEST(oc.eventually([&] { return oc.runs("sleep 611"); }));

  BOOST_TEST(is(oc.task("cancel", started), "cancelled"));
  BOOST_TEST(oc.sessions("permissions").text() == R"({"permissions":[]})");
  BOOST_TEST(oc.eventually([&] { return !oc.runs("sleep 611"); }, 20s));
  BOOST_TEST(file_text(oc.project / "late") == "(absent)");

  const auto next = oc.run_task("afresh", {{"sessionId", started.field("sessionId")}});
  BOOST_TEST(next.field("output") == "echo: afresh");
  const auto after = oc.task("status", started);
  BOOST_TEST(is(after, "cancelled"));
  BOOST_TEST(!contains(after.text(), "output"));
}

BOOST_AUTO_TEST_CASE(a_run_that_takes_over_20_s_is_accepted_and_goes_on) {
  const auto accepted = oc.slow_client->await(oc.slow_call);
  BOOST_TEST(is(accepted, "accepted"));
  oc.slow_hold.release();
  BOOST_TEST(oc.wait(accepted).field("output") == "at last");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace shim::test
