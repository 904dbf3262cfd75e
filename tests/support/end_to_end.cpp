#include "support/end_to_end.h"

#include <boost/test/results_collector.hpp>
#include <csignal>
#include <iostream>

#include "codex/config/installation.h"
#include "diagnostics/drift/report_cache.h"
#include "os/system.h"
#include "support/waiting.h"

namespace shim::test {
namespace {

bool test_has_failed() {
  namespace unit = boost::unit_test;
  const auto& results = unit::results_collector.results(unit::framework::current_test_case_id());
  return results.p_assertions_failed > 0 || std::uncaught_exceptions() > 0;
}

void check_sanitizers(std::string_view error_output) {
  if (contains(error_output, "Sanitizer") || contains(error_output, ": runtime error: ")) {
    BOOST_ERROR("a sanitizer reports:\n" << error_output);
  }
}

}  // namespace

Launch legacy_server() {
  return {.flags = {"mcp-server"}, .tap = false, .program = codex_program("0.153.4")};
}

EndToEnd::EndToEnd() {
  must(model.listen());
  keep_settings(diagnostics::scripted_config(model.url()));
  // Otherwise every test would pay for the background schema check, and see its processes.
  must(diagnostics::ReportCache(shim::codex::state_folder(home.codex_home))
           .remember({codex_release()}));
  for (const auto& folder : {user_home, outside, wire_folder_})
    must(os::make_private_folder(folder));
}

EndToEnd::~EndToEnd() {
  // The test's callbacks may refer to its variables, which are gone.
  model.otherwise([](const ModelRequest&) { return script::Script{script::Fail{}}; });
  for (auto& server : servers_) {
    server.on_elicitation = nullptr;
    server.on_notification = nullptr;
  }
  try {
    for (auto& server : servers_) stop(server);
    check_leftovers();
    for (const auto& wire : wires()) {
      for (const auto& fault : wire_faults(wire)) BOOST_ERROR("sent to app-server: " << fault);
    }
  } catch (const std::exception& failure) {
    BOOST_ERROR(failure.what());
  }
  if (!test_has_failed()) return;
  for (const auto& server : servers_) {
    std::cout << "The server's log:\n" << utf8::excerpt(server.error_output, 4000) << std::endl;
  }
}

void EndToEnd::stop(McpClient& server) {
  if (!server.exit_status) {
    // At the end of its input, a server would finish its calls first.
    const bool busy = server.unanswered_calls() > 0;
    if (busy) server.process().terminate();
    const auto status = server.close();
    if (!status) BOOST_ERROR("the server did not stop");
    if (status && !busy && !status->success()) BOOST_ERROR("the server's " << status->describe());
  }
  for (const auto& line : server.rubbish) BOOST_ERROR("the server wrote: " << line);
  check_sanitizers(server.error_output);
}

void EndToEnd::check_leftovers() {
  // Codex 0.154.0 can lose its own file helper, which has detached itself, if it kills the helper
  // while that starts. The server must spare it.
  const auto all_gone = [this] {
    return std::ranges::all_of(processes(), [](const Process& left) {
      return contains(left.command, "--codex-run-as-fs-helper");
    });
  };
  if (!leftovers_expected && !eventually(all_gone, 30s)) {
    BOOST_ERROR("still running:\n" << describe(processes()));
  }
  eventually([this] {
    const auto left = processes();
    for (const auto& process : left) ::kill(static_cast<pid_t>(process.pid), SIGKILL);
    return left.empty();
  });
}

void EndToEnd::configure(std::string_view settings) const {
  latest_settings_ = std::string(settings);
  must(home.write_config(diagnostics::with_settings(kept_settings_, latest_settings_)));
}

void EndToEnd::keep_settings(std::string_view settings) {
  kept_settings_ = diagnostics::with_settings(kept_settings_, settings);
  configure(latest_settings_);
}

void EndToEnd::drop_setting(std::string_view key) {
  auto lines = split(kept_settings_, '\n');
  std::erase_if(lines, [&](std::string_view line) { return line.starts_with(cat(key, " =")); });
  kept_settings_ = join(lines, "\n");
  configure(latest_settings_);
}

void EndToEnd::make_repository() {
  write_file(project / "README", "A project.\n");
  git({"init", "--quiet", "--initial-branch=main"});
  git({"add", "."});
  git({"commit", "--quiet", "--message=Start"});
}

std::string EndToEnd::git(std::vector<std::string> args) {
  args.insert(args.begin(), {"-c", "user.name=Test", "-c", "user.email=test@example.invalid"});
  const auto finished = run({.flags = std::move(args), .program = os::find_on_path("git").at(0)});
  BOOST_REQUIRE_MESSAGE(finished.status.success(), finished.error_output);
  return finished.output;
}

os::Command EndToEnd::command(const Launch& launch) const {
  os::Command command{.program = launch.program, .args = launch.flags, .inherit_env = false};
  for (const char* name : {"PATH", "ASAN_OPTIONS", "UBSAN_OPTIONS", "TSAN_OPTIONS"}) {
    command.env[name] = os::env(name);
  }
  home.enter(command);
  command.env["HOME"] = user_home;
  command.env["CODEX_BIN"] = launch.tap ? build_folder() / "tests/bin/codex_tap" : codex_program();
  command.env["SHIM_TAP_CODEX"] = codex_program();
  command.env["SHIM_TAP_FOLDER"] = wire_folder_;
  for (const auto& [name, value] : environment) command.env[name] = value;
  for (const auto& [name, value] : launch.env) command.env[name] = value;
  if (!launch.directory.empty()) command.directory = launch.directory;
  return command;
}

McpClient& EndToEnd::start(const Launch& launch) {
  McpClient& server = servers_.emplace_back(loop);
  if (const auto started = server.start(command(launch)); !started) {
    servers_.pop_back();
    BOOST_FAIL(started.error().message);
  }
  if (launch.handshake) must(server.initialize(*launch.handshake));
  return server;
}

ToolResult EndToEnd::reply(std::string_view thread_id, std::string_view prompt, json::object more) {
  more["threadId"] = thread_id;
  more["prompt"] = prompt;
  return server().call("codex-reply", std::move(more));
}

os::Finished EndToEnd::run(const Launch& launch) {
  auto finished = must(os::run_to_end(loop, command(launch), 180s));
  check_sanitizers(finished.error_output);
  return finished;
}

const ModelRequest& EndToEnd::last_request() const {
  BOOST_REQUIRE_MESSAGE(!model.requests.empty(), "nothing has reached the model");
  return model.requests.back();
}

bool EndToEnd::eventually(const std::function<bool()>& holds, Duration limit) {
  return poll_until(loop, holds, limit, 10ms);
}

std::vector<json::value> EndToEnd::sent(std::string_view method) const {
  std::vector<json::value> found;
  for (auto& wire : wires()) {
    for (auto& message : wire.sent) {
      if (string_member(message, "method") != method) continue;
      found.push_back(std::move(message.get_object()["params"]));
    }
  }
  return found;
}

}  // namespace shim::test
