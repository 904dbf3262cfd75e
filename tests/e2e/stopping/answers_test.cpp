// Each call gets the answer to its own prompt.

#include "support/scenario.h"

namespace shim::test {
namespace {

using namespace script;

BOOST_FIXTURE_TEST_SUITE(own_answers, Scenario)

BOOST_AUTO_TEST_CASE(after_a_failed_or_empty_turn) {
  model.on("fail", {Say{"half"}, Fail{"it broke"}});
  model.on("refuse", {HttpError{400, "it was refused"}});
  model.on("say nothing", {});
  const auto thread = new_thread();
  BOOST_TEST(has(reply(thread, "fail").text(), "it broke"));
  BOOST_TEST(answers(thread));
  BOOST_TEST(has(reply(thread, "refuse").text(), "it was refused"));
  BOOST_TEST(answers(thread));
  const auto empty = reply(thread, "say nothing");
  BOOST_TEST(!empty.is_error);
  BOOST_TEST(empty.text() == "");
  BOOST_TEST(answers(codex({{"prompt", "fail"}}).thread_id()));
}

BOOST_AUTO_TEST_CASE(overlapping_replies_run_in_order) {
  const Hold hold;
  model.on("slow", {hold, Say{"slow answer"}});
  const auto thread = new_thread();
  const auto slow = begin_reply(thread, "slow");
  await_arrivals(hold);
  std::vector<PendingCall> calls;
  for (int i = 0; i < 4; ++i) calls.push_back(begin_reply(thread, cat(i)));
  new_thread();
  BOOST_TEST(sent("turn/start").size() == 3);

  hold.release();
  BOOST_TEST(server().await(slow).text() == "slow answer");
  for (int i = 0; i < 4; ++i) BOOST_TEST(server().await(calls[i]).text() == cat("echo: ", i));
  BOOST_TEST(join(last_request().user_messages, "|") == "hello|slow|0|1|2|3");
}

BOOST_AUTO_TEST_CASE(late_events_of_an_old_turn_reach_no_later_call) {
  const Hold hold;
  model.on("first", {in_background("until [ -e go ]; do sleep 0.05; done; echo LATE"), Say{"one"}});
  model.on("second", {hold, Say{"two"}});
  const auto thread = new_thread({{"prompt", "first"}});
  const auto second = begin_reply(thread, "second");
  await_arrivals(hold);
  server().notifications.clear();
  write_file(project / "go", "");
  BOOST_REQUIRE(eventually([&] {
    return std::ranges::any_of(wires().at(0).received, [](const json::value& message) {
      return contains(to_json(message), R"("aggregatedOutput":"LATE)");
    });
  }));

  hold.release();
  BOOST_TEST(server().await(second).text() == "two");
  BOOST_TEST(server().events("exec_command_end").empty());
  BOOST_TEST(server().events("exec_command_output_delta").empty());
}

BOOST_AUTO_TEST_CASE(a_sub_agent_that_finishes_first_does_not_answer_for_its_parent) {
  const Hold hold;
  model.on("delegate", {spawn_agent("child"), hold, Say{"from the parent"}});
  model.on("child", {Say{"from the sub-agent", "final_answer"}});
  const auto call = server().begin("codex", {{"prompt", "delegate"}});
  BOOST_REQUIRE(eventually([&] { return times_told("turn/completed") == 1; }));
  sync();
  BOOST_TEST(!call.done());

  hold.release();
  const auto result = server().await(call);
  BOOST_TEST(result.text() == "from the parent");
  BOOST_TEST(result.thread_id() == model.requests.front().thread_id);
  BOOST_TEST(answers(result.thread_id()));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace shim::test
