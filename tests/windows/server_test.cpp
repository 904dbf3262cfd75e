#include <list>

#include "diagnostics/harness/mcp_client.h"
#include "diagnostics/harness/scripted_home.h"
#include "diagnostics/harness/scripted_model.h"
#include "os/launch_win32.h"
#include "os/run.h"
#include "support/places.h"
#include "windows/fixture.h"

namespace shim::test {
namespace {

namespace fs = std::filesystem;
using diagnostics::McpClient;

/// The built binary over the real Windows Codex, behind a launcher like the one that npm writes.
struct ServerFixture : WindowsFixture {
  diagnostics::ScriptedModel model{loop};
  const diagnostics::ScriptedHome home{awkward};
  const fs::path bin = os::resolve_path(cat("codex-", codex_release()), deps_folder());
  os::Command command{.program = test_program("../../codex-mcp-shim").lexically_normal()};
  std::list<McpClient> servers;

  ServerFixture() {
    must(model.listen());
    must(home.configure(model.url()));
    home.enter(command);
    add_npm_launcher(bin, R"(node_modules\@openai\codex)");
    command.env["PATH"] = cat(bin.string(), ";", test_program("").parent_path().string(), ";",
                              os::env("PATH").value_or(""));
    command.env["CODEX_BIN"] = std::nullopt;
  }

  ~ServerFixture() {
    for (auto& server : servers) server.close();
  }

  McpClient& start() {
    McpClient& server = servers.emplace_back(loop);
    server.timeout = 180s;
    must(server.start(command));
    must(server.initialize());
    return server;
  }

  /// A fake, which starts a command and then ignores everything.
  void use_frozen_codex() {
    command.env["CODEX_BIN"] = test_program("puppet").string();
    command.env["PUPPET_PID_FILE"] = (folder / "pid").string();
  }

  std::int64_t frozen_command() {
    BOOST_REQUIRE(eventually([&] { return os::path_exists(folder / "pid"); }));
    return std::stoll(file_text(folder / "pid"));
  }
};

BOOST_FIXTURE_TEST_SUITE(server, ServerFixture)

BOOST_AUTO_TEST_CASE(a_thread_goes_on_after_a_restart) {
  const auto first = start().call("codex", {{"prompt", "Zoë\r\n你好"}, {"cwd", awkward.string()}});
  BOOST_REQUIRE_EQUAL(first.text(), "echo: Zoë\r\n你好");
  BOOST_TEST(servers.back().close().value().success());
  BOOST_TEST(!contains(join(servers.back().lines, ""), "\r"));
  BOOST_TEST(servers.back().rubbish.empty());

  const auto second =
      start().call("codex-reply", {{"threadId", first.thread_id()}, {"prompt", "b"}});
  BOOST_TEST(second.text() == "echo: b");
  BOOST_TEST(join(second.list("warnings"), "\n") == "");
}

BOOST_AUTO_TEST_CASE(a_second_server_takes_over_an_idle_thread) {
  const auto first = start().call("codex", {{"prompt", "a"}});
  const auto second =
      start().call("codex-reply", {{"threadId", first.thread_id()}, {"prompt", "b"}});
  BOOST_TEST(second.text() == "echo: b");
}

BOOST_AUTO_TEST_CASE(under_the_name_codex_it_hands_over_to_the_real_one) {
  fs::copy_file(command.program, awkward / "codex.exe");
  command.program = awkward / "codex.exe";
  command.args = {"--version"};
  BOOST_TEST(has(must(os::run_to_end(loop, command, 180s)).output, "codex-cli 0."));
}

BOOST_AUTO_TEST_CASE(a_job_outlives_its_server) {
  const script::Hold hold;
  model.on("work", {hold, script::Say{"done"}});
  command.args = {"--tools=jobs"};
  // Our own client would keep this server, and so its worker, in a Job Object.
  write_file(
      folder / "input",
      R"({"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{}}}
{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"codex_start","arguments":{"prompt":"work","sandbox":"danger-full-access","skip_git_check":true}}}
)");
  const auto input = os::open_shared((folder / "input").c_str(), GENERIC_READ, OPEN_EXISTING);
  const auto output = os::open_shared(L"NUL", GENERIC_WRITE, OPEN_EXISTING);
  const auto first = must(os::launch(command, {input.get(), output.get(), nullptr}, nullptr, 0));
  BOOST_REQUIRE(Watched(::GetProcessId(first.get())).ends());
  BOOST_REQUIRE(eventually([&] { return hold.arrivals() == 1; }));
  hold.release();
  const auto id = start().call("codex_status", {}).structured.at_pointer("/jobs/0/job_id");
  servers.back().call("codex_status", {{"job_id", id}, {"wait_seconds", 120}});
  BOOST_TEST(servers.back().call("codex_result", {{"job_id", id}}).field("final_message") ==
             "done");
}

BOOST_AUTO_TEST_CASE(doctor_finds_no_drift_and_says_how_to_set_up_the_sandbox) {
  command.args = {"doctor"};
  const auto finished = must(os::run_to_end(loop, command, 180s));
  BOOST_TEST(has(finished.output, "Windows sandbox is not set up"));
  BOOST_TEST(finished.output.find("failed ") == finished.output.rfind("failed "), finished.output);
  BOOST_TEST(has(finished.output, "0 breaking"));
}

BOOST_AUTO_TEST_CASE(a_frozen_codex_ends_with_its_commands_when_we_stop) {
  use_frozen_codex();
  const auto call = start().begin("codex", {{"prompt", "a"}, {"timeout-seconds", 10}});
  const Watched sleeper(frozen_command());
  BOOST_TEST(has(servers.back().await(call).text(), "timed out"));
  BOOST_TEST(servers.back().close().value().success());
  BOOST_TEST(sleeper.ends());
}

BOOST_AUTO_TEST_CASE(a_frozen_codex_ends_with_its_commands_when_we_are_killed) {
  use_frozen_codex();
  start().begin("codex", {{"prompt", "a"}});
  const Watched sleeper(frozen_command());
  Watched(servers.back().process().pid()).kill();
  BOOST_TEST(sleeper.ends());
}

BOOST_AUTO_TEST_CASE(a_call_stops_when_the_client_has_gone) {
  HANDLE ours = nullptr;
  std::array<HANDLE, 2> theirs{};
  BOOST_REQUIRE(::CreatePipe(&theirs[0], &ours, nullptr, 0));
  os::Handle input(ours);
  BOOST_REQUIRE(::CreatePipe(&ours, &theirs[1], nullptr, 1U << 16U));
  os::Handle output(ours);
  use_frozen_codex();
  const auto job = must(os::make_job());
  const auto process = must(os::launch(command, {theirs[0], theirs[1], nullptr}, job.get(), 0));
  for (HANDLE end : theirs) ::CloseHandle(end);
  os::write_all(
      input.get(),
      R"({"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{}}}
{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"codex","arguments":{"prompt":"a"}}}
)");
  const Watched sleeper(frozen_command());
  input.reset();
  output.reset();
  BOOST_TEST(Watched(::GetProcessId(process.get())).ends());
  BOOST_TEST(sleeper.ends());
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace shim::test
