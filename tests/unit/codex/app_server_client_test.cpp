#include "codex/server/app_server_client.h"

#include <boost/test/unit_test.hpp>
#include <vector>

#include "base/text.h"
#include "support/line_recorder.h"
#include "support/manual_clock.h"

namespace shim::codex {
namespace {

BOOST_AUTO_TEST_SUITE(app_server_client)

BOOST_AUTO_TEST_CASE(closing_answers_each_request_once_whether_sent_queued_or_awaiting_a_retry) {
  test::ManualClock clock;
  test::LineRecorder wire;
  AppServerClient client(clock, wire, {});
  std::vector<int> answers(3 * AppServerClient::kMostUnanswered);
  std::vector<Pending> requests;
  requests.reserve(answers.size());
  for (int& count : answers) {
    requests.push_back(client.request(protocol::ModelListParams{}, [&count](const auto& answer) {
      BOOST_TEST((!answer && answer.error().code == ErrorCode::kCodexExited));
      ++count;
    }));
  }
  const auto refuse_one = [&] {
    client.receive(cat(R"({"id":)", to_json(wire.take_json().at("id")),
                       R"(,"error":{"code":-32001,"message":"overloaded"}})", "\n"));
  };
  // The first pause is over when the client closes, and the second is not.
  refuse_one();
  clock.advance(1s);
  refuse_one();

  client.close("gone");
  const std::vector<int> once(answers.size(), 1);
  BOOST_TEST(answers == once);
  clock.advance(5min);
  BOOST_TEST(answers == once);
}

BOOST_AUTO_TEST_CASE(interrupts_that_codex_never_answers_do_not_block_other_requests_for_long) {
  test::ManualClock clock;
  test::LineRecorder wire;
  AppServerClient client(clock, wire, {});
  for (std::size_t i = 0; i < AppServerClient::kMostUnanswered; ++i)
    client.send_urgent(protocol::TurnInterruptParams{});
  wire.lines.clear();
  const Pending waiting = client.request(protocol::ModelListParams{}, [](const auto& /*list*/) {});
  client.send_urgent(protocol::TurnInterruptParams{});
  BOOST_TEST(wire.take() == "nothing");
  clock.advance(5s);
  BOOST_TEST(wire.take_json().at("method") == "turn/interrupt");
  BOOST_TEST(wire.take_json().at("method") == "model/list");
}

BOOST_AUTO_TEST_CASE(codex_gives_most_errors_one_code_so_their_text_tells_them_apart) {
  const auto code_for = [](const char* text) {
    return name_of(failure_of(rpc::Fault{rpc::Fault::kInvalidRequest, text}).code);
  };
  BOOST_TEST(code_for("thread 1 already has an active writer") == "thread_busy");
  BOOST_TEST(code_for("thread 1 is closing; retry thread/resume") == "thread_busy");
  BOOST_TEST(code_for("no rollout found for thread id 1") == "thread_not_found");
  BOOST_TEST(code_for("session 1 is archived") == "thread_not_found");
  BOOST_TEST(code_for("Invalid request: missing field `input`") == "protocol_drift");
  BOOST_TEST(code_for("failed to load configuration") == "bad_arguments");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace shim::codex
