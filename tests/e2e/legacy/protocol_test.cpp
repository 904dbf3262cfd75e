#include "conversation.h"

namespace shim::test {
namespace {

BOOST_FIXTURE_TEST_SUITE(protocol, Conversation)

BOOST_AUTO_TEST_CASE(the_handshake_and_the_list_start_no_child) {
  std::filesystem::remove_all(home.codex_home / "mcp-shim");
  const auto mark = home.root / "codex-was-run";
  const auto codex_bin = write_script(home.root / "codex-spy", "touch " + mark.string());
  McpClient& client = start({.env = {{"CODEX_BIN", codex_bin}}});
  must(client.request("tools/list"));
  must(client.request("ping"));
  BOOST_TEST(describe(descendants_of(client.process().pid())) == "");
  BOOST_TEST(client.close().value().success());
  BOOST_TEST(!os::path_exists(mark));
  BOOST_TEST(os::list_folder(home.codex_home).size() == 1);
}

BOOST_AUTO_TEST_CASE(the_list_is_the_two_tools) {
  const json::value list = must(server().request("tools/list"));
  const auto& tools = list.at("tools").as_array();
  BOOST_REQUIRE(tools.size() == 2);
  BOOST_TEST(tools[0].at("name").as_string() == "codex");
  BOOST_TEST(tools[1].at("name").as_string() == "codex-reply");
  BOOST_TEST(!has(to_json(list), "readOnlyHint"));
  BOOST_TEST(!has(to_json(list), "include-plan-tool"));

  const auto& input = tools[0].at("inputSchema");
  BOOST_TEST(to_json(input.at("required")) == R"(["prompt"])");
  for (const char* name :
       {"prompt", "model", "cwd", "sandbox", "approval-policy", "config", "base-instructions",
        "developer-instructions", "compact-prompt", "profile", "timeout-seconds"}) {
    BOOST_TEST(member(input.at("properties"), name) != nullptr, name);
  }
  for (const auto& tool : tools) {
    BOOST_TEST(to_json(tool.at("outputSchema").at("required")) == R"(["threadId","content"])");
  }
}

BOOST_AUTO_TEST_CASE(each_revision_is_served_as_asked) {
  for (const char* revision : {"2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"}) {
    const json::value hello = must(start({.handshake = std::nullopt}).initialize({revision}));
    BOOST_TEST(hello.at("protocolVersion").as_string() == revision);
    BOOST_TEST(!has(to_json(hello.at("capabilities")), "listChanged"));
    BOOST_TEST(!has(to_json(hello.at("capabilities")), "tasks"));
    const auto result = ask();
    BOOST_TEST(result.text() == "echo: hello");
    BOOST_TEST(result.thread_id() == last_request().thread_id);
    BOOST_TEST(server().close().value().success());
  }
}

BOOST_AUTO_TEST_CASE(what_is_unknown_is_named) {
  BOOST_TEST(refusal({}, "kodex") == "Unknown tool 'kodex'");
  BOOST_TEST(server().request("no/such").error().code == rpc::Fault::kUnknownMethod);
}

BOOST_AUTO_TEST_CASE(a_broken_line_gets_an_error_and_the_server_goes_on) {
  McpClient& client = server();
  const auto answer_to = [&](std::string_view line) {
    client.lines.clear();
    client.send(cat(line, "\n"));
    BOOST_REQUIRE(eventually([&] { return !client.lines.empty(); }));
    return client.lines.front();
  };
  BOOST_TEST(has(answer_to("this is no JSON"), "-32700"));
  BOOST_TEST(has(answer_to(R"({"jsonrpc":"2.0","id":"cut","method":"tools/ca)"), "-32700"));
  BOOST_TEST(has(answer_to("42"), "-32600"));
  BOOST_TEST(has(answer_to(R"({"jsonrpc":"2.0","id":"a","method":"tools/call"})"), "-32602"));
  BOOST_TEST(has(answer_to("\r\n{\"jsonrpc\":\"2.0\",\"id\":\"b\",\"method\":\"ping\"}\r"),
                 R"("id":"b","result":{})"));
  BOOST_TEST(ask().text() == "echo: hello");
}

BOOST_AUTO_TEST_CASE(eight_calls_at_once_overlap_in_one_codex) {
  const script::Hold hold;
  std::vector<PendingCall> calls;
  for (int i = 0; i < 8; ++i) {
    model.on(cat("question ", i), {hold, script::Say{cat("answer ", i)}});
    calls.push_back(server().begin("codex", {{"prompt", cat("question ", i)}}));
  }
  BOOST_REQUIRE(eventually([&] { return hold.arrivals() == 8; }));
  hold.release();
  for (int i = 0; i < 8; ++i) BOOST_TEST(server().await(calls[i]).text() == cat("answer ", i));
  BOOST_TEST(wires().size() == 1);
  BOOST_TEST(sent("turn/start").size() == 8);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace shim::test
