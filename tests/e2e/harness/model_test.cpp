// The scripted model and the MCP client, proved on a server that is not ours.

#include "support/end_to_end.h"

namespace shim::test {
namespace {

using namespace script;

struct Legacy : EndToEnd {
  Legacy() { start(legacy_server()); }
};

BOOST_FIXTURE_TEST_SUITE(scripted_model, Legacy)

BOOST_AUTO_TEST_CASE(a_turn_plays_every_step_and_its_requests_are_recorded) {
  model.on("work",
           {Think{"pondering"}, WebSearch{"cats"}, Say{"On it", "commentary"}, Run{"echo ran"},
            Patch{"*** Add File: new.txt\n+hello"}, Say{"完成了🙂", "final_answer", 3}});
  const auto result = codex({{"prompt", "work"},
                             {"sandbox", "workspace-write"},
                             {"base-instructions", "BASE"},
                             {"developer-instructions", "DEV"}});
  BOOST_TEST(result.text() == "完成了🙂");
  BOOST_TEST(file_text(project / "new.txt") == "hello\n");
  BOOST_TEST(server().events("agent_reasoning").size() == 1);
  BOOST_TEST(server().events("web_search_end").size() == 1);
  BOOST_TEST(server().events("agent_message_content_delta").size() == 4);

  const ModelRequest& request = last_request();
  BOOST_TEST(request.model == "mock-model");
  BOOST_TEST(request.thread_id == result.thread_id());
  BOOST_TEST(request.instructions == "BASE");
  BOOST_TEST(has(request.developer_messages, "DEV"));
  BOOST_TEST(join(request.user_messages, "|") == "work");
  BOOST_TEST(has(request.tools, "exec_command"));
  BOOST_TEST(has(request.tool_outputs.at(0), "ran"));
  BOOST_TEST(reply(result.thread_id(), "more").text() == "echo: more");
}

BOOST_AUTO_TEST_CASE(a_hold_keeps_many_responses_open) {
  const Hold hold;
  codex({{"prompt", "warm up"}});
  model.on("wait", {hold, Pause{1ms}, Say{"released"}});
  const auto first = server().begin("codex", {{"prompt", "wait"}});
  const auto second = server().begin("codex", {{"prompt", "wait"}});
  BOOST_REQUIRE(eventually([&] { return hold.arrivals() == 2; }));
  BOOST_TEST(!first.done());
  hold.release();
  BOOST_TEST(server().await(first).text() == "released");
  BOOST_TEST(server().await(second).text() == "released");
}

BOOST_AUTO_TEST_CASE(each_kind_of_failure_reaches_codex) {
  model.on("status", {HttpError{400, "refused here"}});
  model.on("fail", {Fail{"failed here"}});
  model.on("drop", {Say{"half"}, Drop{}});
  BOOST_TEST(has(codex({{"prompt", "status"}}).text(), "refused here"));
  BOOST_TEST(has(codex({{"prompt", "fail"}}).text(), "failed here"));
  BOOST_TEST(has(codex({{"prompt", "drop"}}).text(), "stream disconnected"));
}

BOOST_AUTO_TEST_CASE(an_escalation_is_put_to_the_elicitation_handler) {
  server().on_elicitation = [](const json::value&, rpc::Reply answer) {
    answer(json::object{{"decision", "approved"}});
  };
  model.on("write", {Run{"echo yes > approved", "to write"}, Say{"done"}});
  BOOST_TEST(codex({{"prompt", "write"}}).text() == "done");
  BOOST_TEST(server().requests.size() == 1);
  BOOST_TEST(file_text(project / "approved") == "yes\n");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace shim::test
