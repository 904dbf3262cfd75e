// The checks that every other test relies on must be able to fail.

#include "support/end_to_end.h"

namespace shim::test {
namespace {

std::string faults_of(std::string_view message) {
  Wire wire;
  wire.received.emplace_back(json_object(R"({"id":0,"method":"item/fileChange/requestApproval"})"));
  wire.sent.emplace_back(json_object(message));
  return join(wire_faults(wire), "\n");
}

std::string faults_of_call(std::string_view method, std::string_view params) {
  return faults_of(cat(R"({"id":1,"method":")", method, R"(","params":)", params, "}"));
}

BOOST_AUTO_TEST_SUITE(wire_check)

BOOST_AUTO_TEST_CASE(right_messages_pass) {
  BOOST_TEST(faults_of_call("thread/start", R"({"sandbox":"read-only","config":{"a":[1]}})") == "");
  BOOST_TEST(faults_of_call("turn/start",
                            R"({"threadId":"t","input":[{"type":"text","text":""}]})") == "");
  BOOST_TEST(faults_of(R"({"jsonrpc":"2.0","method":"initialized"})") == "");
  BOOST_TEST(faults_of(R"({"id":0,"result":{"decision":"decline"}})") == "");
  BOOST_TEST(faults_of(R"({"id":0,"error":{"code":-32601,"message":"no"}})") == "");
}

BOOST_AUTO_TEST_CASE(wrong_messages_fail) {
  BOOST_TEST(has(faults_of_call("thread/begin", "{}"), "no such method"));
  BOOST_TEST(has(faults_of_call("thread/start", R"({"sandboxMode":"read-only"})"), "sandboxMode"));
  BOOST_TEST(has(faults_of_call("thread/start", R"({"sandbox":"readOnly"})"), "#/params/sandbox"));
  BOOST_TEST(has(faults_of_call("turn/start", R"({"input":[]})"), "required"));
  BOOST_TEST(has(
      faults_of_call("turn/start", R"({"threadId":"t","input":[{"type":"text","text":"","x":1}]})"),
      "#/params/input/0"));
  BOOST_TEST(has(faults_of(R"({"id":0,"result":{"decision":"denied"}})"), "#/decision"));
  BOOST_TEST(has(faults_of(R"({"id":9,"result":{}})"), "answers no request"));
}

BOOST_FIXTURE_TEST_CASE(the_tap_copies_the_wire_and_passes_on_the_end, EndToEnd) {
  McpClient& codex = start({.flags = {"app-server"},
                            .handshake = std::nullopt,
                            .program = *command({}).env.at("CODEX_BIN")});
  must(codex.request("initialize", json_object(R"({"clientInfo":{"name":"t","version":"1"}})")));
  BOOST_TEST(sent("initialize").size() == 1);
  BOOST_TEST(wires().at(0).pid == codex.process().pid());
  BOOST_TEST(!wires().at(0).received.empty());
  BOOST_TEST(has(describe(descendants_of(codex.process().pid())), "codex_tap"));
  BOOST_TEST(has(describe(processes()), "bin/codex app-server"));
  BOOST_TEST(codex.close().value().success());
  BOOST_TEST(!is_running(codex.process().pid()));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace shim::test
