#include "support/scenario.h"

namespace shim::test {
namespace {

BOOST_FIXTURE_TEST_CASE(three_hundred_calls_at_once_get_their_own_answers, Scenario) {
  constexpr std::size_t kInFlight = 64;
  start({.tap = false}).recording = false;
  server().timeout = 5min;
  model.recording = false;
  const script::Hold hold;
  model.otherwise([hold](const ModelRequest& request) {
    return script::Script{hold, script::Say{cat(request.prompt(), " in ", request.thread_id)}};
  });
  std::vector<PendingCall> calls;
  while (calls.size() < 300) {
    calls.push_back(server().begin("codex", {{"prompt", cat("call ", calls.size())}}));
  }
  BOOST_REQUIRE(eventually([&] { return hold.arrivals() >= kInFlight; }, 5min));
  BOOST_TEST(!eventually([&] { return hold.arrivals() > kInFlight; }, 200ms));

  hold.release();
  for (std::size_t i = 0; i < calls.size(); ++i) {
    const auto result = server().await(calls[i]);
    BOOST_TEST(result.text() == cat("call ", i, " in ", result.thread_id()));
  }
}

}  // namespace
}  // namespace shim::test
