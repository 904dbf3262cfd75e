// Orders that real Codex cannot be made to show on demand.

#include "tools/legacy/event_stream.h"

#include "support/checks.h"
#include "support/manual_clock.h"

namespace shim::tools::legacy {
namespace {

struct Listener : mcp::Call {
  const json::value& id() const override { return request; }
  const mcp::Client& client() const override { return who; }
  void finish(mcp::ToolResult /*result*/) override {}
  void progress(std::string /*message*/) override {}
  Question ask(json::object /*params*/, OnAnswer /*on_answer*/) override { return nullptr; }
  void on_cancel(std::function<void()> /*action*/) override {}
  void notify(std::string_view /*method*/, json::value params) override {
    heard += cat(*string_member(params.at("msg"), "type"), "@", *string_member(params, "id"), " ");
  }

  json::value request = 1;
  mcp::Client who;
  std::string heard;
};

struct Streaming {
  Streaming() { stream.on_thread({.id = "thread"}); }

  void start_command() {
    protocol::ItemStartedNotification started;
    started.item.value = protocol::ThreadItem::CommandExecution{.id = "item"};
    stream.on_event({started, "turn", false});
  }

  test::ManualClock clock;
  std::shared_ptr<Listener> call = std::make_shared<Listener>();
  EventStream stream{clock, call, false};
};

BOOST_FIXTURE_TEST_SUITE(event_stream, Streaming)

BOOST_AUTO_TEST_CASE(a_command_that_asks_for_nothing_is_announced_soon) {
  start_command();
  BOOST_TEST(call->heard == "");
  clock.advance(1s);
  BOOST_TEST(call->heard == "item_started@turn exec_command_begin@turn ");
}

BOOST_AUTO_TEST_CASE(a_command_that_asks_is_announced_when_granted_however_late) {
  protocol::CommandExecutionRequestApprovalParams request;
  request.item_id = "item";
  start_command();
  stream.on_approval_request(request);
  clock.advance(1h);
  BOOST_TEST(call->heard == "exec_approval_request@turn ");
  stream.on_grant(request);
  BOOST_TEST(call->heard.ends_with("item_started@turn exec_command_begin@turn "));
}

BOOST_AUTO_TEST_CASE(a_warning_is_not_lost_if_no_turn_starts) {
  stream.on_event({protocol::WarningNotification{}, "", false});
  stream.on_outcome({.cause = "refused"});
  BOOST_TEST(call->heard == "warning@ error@ ");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace shim::tools::legacy
