#include "rpc/peer.h"

#include <boost/test/unit_test.hpp>
#include <list>

#include "base/text.h"
#include "support/line_recorder.h"
#include "support/manual_clock.h"

namespace shim::rpc {
namespace {

struct PeerFixture {
  test::ManualClock clock;
  test::LineRecorder wire;
  std::list<Reply> replies;
  std::vector<std::string> seen;
  Peer peer{clock,
            wire,
            {.on_request = [this](auto, auto, Reply reply) { replies.push_back(std::move(reply)); },
             .on_notification = [this](auto method, auto) { seen.emplace_back(method); },
             .on_rubbish = [](Fault fault, auto, Reply reply) { reply(std::move(fault)); }},
            {.line_in = 1U << 20U, .line_out = 1U << 20U, .depth = 8, .values = 100}};

  void ask(std::optional<Duration> deadline = std::nullopt) {
    peer.request("ask", nullptr, deadline, [this](const Answer& answer) {
      seen.push_back(answer ? to_json(*answer) : answer.error().message);
    });
  }

  std::string error_id_and_message() {
    const json::value response = wire.take_json();
    return cat(to_json(response.at("id")), " ", response.at("error").at("message").as_string());
  }
};

BOOST_FIXTURE_TEST_SUITE(rpc_peer, PeerFixture)

BOOST_AUTO_TEST_CASE(lines_may_arrive_in_any_pieces_and_with_any_ends) {
  const std::string stream = "\xEF\xBB\xBF{\"method\":\"a\"}\r\n\r\n  {\"method\":\"b\"} \n";
  for (const char byte : stream) peer.receive({&byte, 1});
  peer.receive(stream);
  BOOST_TEST(join(seen, "") == "abab");
  BOOST_TEST(wire.lines.empty());
}

BOOST_AUTO_TEST_CASE(a_request_is_answered_exactly_once) {
  peer.receive("{\"id\":\"x\",\"method\":\"m\"}\n{\"id\":0,\"method\":\"m\"}\n");
  peer.receive("{\"id\":1,\"method\":\"m\"}\n");
  replies.front()(json::value(1));
  replies.front()(json::value(2));
  replies.back().drop();
  replies.clear();
  BOOST_TEST(wire.take() == R"({"jsonrpc":"2.0","id":"x","result":1})");
  BOOST_TEST(error_id_and_message() == "0 The request was not handled.");
  BOOST_TEST(wire.lines.empty());
}

BOOST_AUTO_TEST_CASE(their_request_ids_do_not_answer_ours) {
  ask();
  peer.receive("{\"id\":0,\"method\":\"m\"}\n{\"id\":0,\"result\":7}\n{\"id\":0,\"result\":8}\n");
  BOOST_TEST(replies.size() == 1U);
  BOOST_TEST(join(seen, " ") == "7");
}

BOOST_AUTO_TEST_CASE(a_deadline_or_a_close_fails_a_request) {
  ask(2s);
  ask();
  clock.advance(2s);
  peer.close("gone");
  ask();
  clock.advance();
  BOOST_TEST(join(seen, "|") == "no answer to ask in 2 s|gone|gone");
}

BOOST_AUTO_TEST_CASE(a_message_past_a_limit_is_refused_under_its_own_id) {
  const auto call = [&](const std::string& params) {
    peer.receive(cat(R"({"method":"m","params":)", params, R"(, "id" : "la\"st"})", "\n"));
    return error_id_and_message();
  };
  BOOST_TEST(call(cat(R"({"id":1,"a":")", std::string(1U << 20U, 'x'), "\"}")) ==
             R"("la\"st" The message is longer than 1 MiB)");
  BOOST_TEST(contains(call("[[[[[[[[[]]]]]]]]]"), "nested more than 8 deep"));
  BOOST_TEST(call(cat("[", join(std::vector<std::string>(200, "1"), ","), "]")) ==
             R"("la\"st" The message holds more than 100 JSON values)");
  BOOST_TEST(replies.empty());
}

BOOST_AUTO_TEST_CASE(rubbish_gets_an_error_and_costs_nothing_else) {
  peer.receive("hello\n[]\n{\"id\":3}\n{\"method\":\"next\"}\n");
  BOOST_TEST(wire.take_json().at("error").at("code").as_int64() == Fault::kParse);
  BOOST_TEST(wire.take_json().at("error").at("code").as_int64() == Fault::kInvalidRequest);
  BOOST_TEST(error_id_and_message().starts_with("3 "));
  BOOST_TEST(join(seen, "") == "next");
}

BOOST_AUTO_TEST_CASE(a_batch_is_answered_as_one_array) {
  peer.receive(R"([{"id":1,"method":"m"},{"method":"n"},{"id":2,"method":"m"}])"
               "\n");
  replies.back()(json::value(2));
  BOOST_TEST(wire.lines.empty());
  replies.front()(json::value(1));
  BOOST_TEST(wire.take() ==
             R"([{"jsonrpc":"2.0","id":2,"result":2},{"jsonrpc":"2.0","id":1,"result":1}])");
}

BOOST_AUTO_TEST_CASE(no_line_goes_out_over_the_limit) {
  const json::object big{{"short", "kept"}, {"long", std::string(2U << 20U, 'x')}};
  peer.notify("n", big);
  BOOST_TEST(wire.lines.at(0).size() < 1U << 20U);
  BOOST_TEST(wire.take_json().at("params").at("short").as_string() == "kept");
  peer.receive("{\"id\":1,\"method\":\"m\"}\n");
  replies.front()(big);
  BOOST_TEST(error_id_and_message() == "1 The result is longer than 1 MiB");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace shim::rpc
