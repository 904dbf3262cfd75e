#include "conversation.h"

namespace shim::test {
namespace {

BOOST_FIXTURE_TEST_SUITE(replies, Conversation)

BOOST_AUTO_TEST_CASE(a_reply_continues_its_thread) {
  const auto first = ask({{"prompt", "one"}, {"model", "chosen"}, {"base-instructions", "BASE"}});
  ask({{"prompt", "another thread"}});
  const auto second = reply(first.thread_id(), "two");
  BOOST_TEST(second.text() == "echo: two");
  BOOST_TEST(second.thread_id() == first.thread_id());
  BOOST_TEST(second.field("turnId") != first.field("turnId"));
  BOOST_TEST(second.field("model") == "chosen");
  BOOST_TEST(join(last_request().user_messages, "|") == "one|two");
  BOOST_TEST(join(last_request().assistant_messages, "|") == "echo: one");
  BOOST_TEST(last_request().instructions == "BASE");
}

BOOST_AUTO_TEST_CASE(the_id_has_two_names_and_any_letter_case) {
  const std::string id = ask().thread_id();
  std::string shouted = id;
  for (char& letter : shouted) letter = static_cast<char>(std::toupper(letter));
  const auto old_style = server().call("codex-reply", {{"conversationId", id}, {"prompt", "a"}});
  BOOST_TEST(old_style.thread_id() == id);
  BOOST_TEST(reply(shouted, "b").thread_id() == id);
  BOOST_TEST(join(last_request().user_messages, "|") == "hello|a|b");
}

BOOST_AUTO_TEST_CASE(model_and_effort_are_honoured_and_the_rest_is_named) {
  const auto result = reply(ask().thread_id(), "again", json_object(R"({"model": "other",
      "config": {"model_reasoning_effort": "high"}, "cwd": "/", "base-instructions": "NEW"})"));
  BOOST_TEST(result.field("model") == "other");
  BOOST_TEST(last_request().model == "other");
  BOOST_TEST(last_request().effort == "high");
  BOOST_TEST(last_request().instructions != "NEW");
  BOOST_TEST(!has(last_request().context, "<cwd>/</cwd>"));
  BOOST_TEST(has(result.list("warnings"), "cwd"));
  BOOST_TEST(has(result.list("warnings"), "base-instructions"));
}

BOOST_AUTO_TEST_CASE(a_new_server_continues_the_thread) {
  const auto id = ask({{"prompt", "one"}}).thread_id();
  restart();
  BOOST_TEST(reply(id, "two").text() == "echo: two");
  BOOST_TEST(join(last_request().user_messages, "|") == "one|two");
}

BOOST_AUTO_TEST_CASE(turns_of_one_thread_run_in_order) {
  const script::Hold hold;
  model.on("slow", {hold, script::Say{"slow answer"}});
  const auto id = ask().thread_id();
  const auto slow = server().begin("codex-reply", {{"threadId", id}, {"prompt", "slow"}});
  const auto quick = server().begin("codex-reply", {{"threadId", id}, {"prompt", "quick"}});
  BOOST_REQUIRE(eventually([&] { return hold.arrivals() == 1; }));
  hold.release();
  BOOST_TEST(server().await(slow).text() == "slow answer");
  BOOST_TEST(server().await(quick).text() == "echo: quick");
  BOOST_TEST(last_request().assistant_messages.back() == "slow answer");
}

BOOST_AUTO_TEST_CASE(the_timeout_counts_the_time_in_the_queue) {
  const script::Hold hold;
  model.on("slow", {hold, script::Say{"slow answer"}});
  const auto id = ask().thread_id();
  const auto slow = server().begin("codex-reply", {{"threadId", id}, {"prompt", "slow"}});
  const auto late = reply(id, "never sent", {{"timeout-seconds", "1"}});
  BOOST_TEST(late.error_code() == "timeout");
  BOOST_TEST(late.thread_id() == id);
  hold.release();
  BOOST_TEST(server().await(slow).text() == "slow answer");
  reply(id, "next");
  BOOST_TEST(join(last_request().user_messages, "|") == "hello|slow|next");
}

BOOST_AUTO_TEST_CASE(an_unknown_thread_is_an_error_that_echoes_its_id) {
  const std::string id = "01a2d0fb-f316-71b2-a665-bcb2d6949718";
  const auto result = reply(id, "anyone?");
  BOOST_TEST(result.is_error);
  BOOST_TEST(has(result.text(), "Session not found for thread_id: " + id));
  BOOST_TEST(result.thread_id() == id);
  BOOST_TEST(result.error_code() == "thread_not_found");
  ask();
}

BOOST_AUTO_TEST_CASE(a_missing_or_malformed_id_is_refused) {
  BOOST_TEST(has(refusal({}, "codex-reply"), "threadId"));
  BOOST_TEST(has(refusal({{"threadId", "../../config"}}, "codex-reply"), "../../config"));
  BOOST_TEST(reply("not an id", "hello").structured.is_null());
}

BOOST_AUTO_TEST_CASE(bad_arguments_still_echo_a_well_formed_id) {
  const auto id = ask().thread_id();
  const auto result = reply(id, "again", {{"timeout-seconds", "soon"}});
  BOOST_TEST(result.is_error);
  BOOST_TEST(result.thread_id() == id);
  BOOST_TEST(result.error_code() == "bad_arguments");
}

BOOST_AUTO_TEST_CASE(a_model_or_effort_that_fails_its_turn_is_not_kept) {
  const auto id = ask().thread_id();
  const auto effort = last_request().effort;
  model.on("mistyped", {script::HttpError{400, "no such model"}});
  const auto typos = R"({"model": "typo", "config": {"model_reasoning_effort": "hihg"}})";
  BOOST_TEST(reply(id, "mistyped", json_object(typos)).is_error);
  BOOST_TEST(has(reply(id, "again", {{"config", "a=b"}}).list("warnings"), "`config`"));
  BOOST_TEST(last_request().model == "mock-model");
  BOOST_TEST(last_request().effort == effort);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace shim::test
