// Tasks from start to end, on one server with OpenCode's default rules.

#include "e2e/opencode/shared.h"

namespace shim::test {
namespace {

using namespace script;

struct TaskWorld : OpenCodeEndToEnd {
  /// The 20 s of this call pass while the other cases run.
  TaskWorld() {
    model.on("take your time", {slow_hold, Say{"at last"}});
    slow_client = &start(launch());
    slow_call = slow_client->begin("opencode_run", {{"prompt", "take your time"}});
    if (!eventually([&] { return slow_hold.arrivals() > 0; })) {
      BOOST_ERROR(slow_client->await(slow_call).text());
    }
  }

  ToolResult begin(std::string_view prompt) {
    return client().call("opencode_task", {{"action", "start"}, {"prompt", prompt}});
  }

  ToolResult fresh(std::string_view prompt) { return run_task(prompt, {{"newSession", true}}); }

  bool runs(std::string_view command) const { return contains(describe(processes()), command); }

  Hold slow_hold;
  McpClient* slow_client;
  PendingCall slow_call;
};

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

BOOST_AUTO_TEST_CASE(configure_lists_models_without_keys_and_keeps_settings) {
  const auto listed = oc.client().call("opencode.configure", {});
  BOOST_TEST(has(listed.text(), R"({"id":"mock/m1","contextLimit":1000000})"));
  BOOST_TEST(has(listed.text(), R"({"defaultModel":null,"reuseHours":24,"cleanupDays":30})"));
  BOOST_TEST(!contains(to_json(listed.raw), kOpenCodeApiKey));

  BOOST_TEST(refused(oc.client().call("opencode_configure", {{"defaultModel", "mock/m22"}}),
                     "nearest is `mock/m2`"));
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
  BOOST_TEST(failed.field("output") == "");
  BOOST_TEST(oc.task("status", failed).structured == failed.structured);
}

BOOST_AUTO_TEST_CASE(a_model_that_is_being_tried_again_is_reported) {
  oc.model.on("be overloaded", {HttpError{500, "try later"}});
  const auto started = oc.begin("be overloaded");
  BOOST_TEST(oc.eventually(
      [&] { return contains(oc.task("status", started).field("retrying"), "try later"); }));
  BOOST_TEST(is(oc.sessions("cancel", {{"sessionId", started.field("sessionId")}}), "cancelled"));
}

BOOST_AUTO_TEST_CASE(an_approval_is_answered_from_a_new_process) {
  oc.model.on("make a file", {oc.write("made"), oc.shell("touch refused"), Say{"did my best"}});
  const auto asking = oc.run_task("make a file");
  BOOST_TEST(is(asking, "input_required"));
  BOOST_TEST(has(asked(asking, "detail"), "+new"));
  oc.client().process().kill();

  oc.connect();
  const auto pending = oc.sessions("permissions");
  BOOST_TEST(asked(pending, "id") == asked(asking, "id"));
  BOOST_TEST(file_text(oc.project / "made") == "(absent)");
  BOOST_TEST(oc.respond(pending, "once").field("taskId") == asking.field("taskId"));
  BOOST_TEST(refused(oc.respond(pending, "once"), "No request"));

  const auto again = oc.wait(asking);
  BOOST_TEST(asked(again, "patterns") == R"(["touch refused"])");
  oc.respond(again, "reject");
  BOOST_TEST(oc.wait(asking).field("output") == "did my best");
  BOOST_TEST(file_text(oc.project / "made") == "new\n");
  BOOST_TEST(file_text(oc.project / "refused") == "(absent)");
}

// While such a fetch waits, 1.x fails to list any request.
BOOST_AUTO_TEST_CASE(requests_keep_their_sessions_beside_a_fetch_with_no_timeout) {
  oc.model.on("fetch it",
              {oc.shell("echo one"), Call{"webfetch", {{"url", oc.model.url()}}}, Say{"fetched"}});
  oc.model.on("touch it", {oc.shell("touch \"a b\""), Say{"touched"}});
  const auto fetching = oc.fresh("fetch it");
  oc.respond(fetching, "once");
  BOOST_TEST(asked(oc.wait(fetching), "permission") == "webfetch");
  const auto doomed = oc.fresh("fetch it");
  oc.respond(doomed, "once");
  BOOST_TEST(asked(oc.wait(doomed), "sessionId") == doomed.field("sessionId"));

  oc.connect();
  const auto touching = oc.fresh("touch it");
  BOOST_TEST(asked(touching, "patterns") == R"(["touch \"a b\""])");
  BOOST_TEST(oc.sessions("permissions").structured.at("permissions").as_array().size() == 3U);
  oc.respond(touching, "once");
  BOOST_TEST(oc.wait(touching).field("output") == "touched");
  BOOST_TEST(is(oc.task("cancel", doomed), "cancelled"));
  oc.respond(oc.task("status", fetching), "once");
  BOOST_TEST(oc.wait(fetching).field("output") == "fetched");
  BOOST_TEST(oc.sessions("permissions").text() == R"({"permissions":[]})");
  BOOST_TEST(!contains(all_text_in(oc.records()), "touch"));
}

BOOST_AUTO_TEST_CASE(a_patch_asks_and_shows_its_changes) {
  const std::string patch = "*** Begin Patch\n*** Add File: patched\n+hello\n*** End Patch";
  oc.model.on("patch it",
              {Call{oc.is_v1 ? "apply_patch" : "patch", {{"patchText", patch}}}, Say{"patched"}});
  const auto asking = oc.run_task("patch it", {{"model", "mock/gpt-5"}});
  BOOST_TEST(asked(asking, "permission") == "edit");
  BOOST_TEST(has(asked(asking, "detail"), "+hello"));
  oc.respond(asking, "once");
  BOOST_TEST(is(oc.wait(asking), "completed"));
  BOOST_TEST(file_text(oc.project / "patched") == "hello\n");
}

BOOST_AUTO_TEST_CASE(always_reaches_other_sessions) {
  oc.model.on("name the system", {oc.shell("uname -s"), Say{"named"}});
  const auto asking = oc.fresh("name the system");
  oc.respond(asking, "always");
  BOOST_TEST(is(oc.wait(asking), "completed"));
  BOOST_TEST(is(oc.fresh("name the system"), "completed"));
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
