// Real, interactive Claude Code runs a job in a pseudo-terminal, with a scripted model of its own.

#include <csignal>
#include <utility>

#include "base/scrub.h"
#include "fixture.h"
#include "os/system.h"
#include "support/claude_code.h"

namespace shim::test {
namespace {

BOOST_FIXTURE_TEST_CASE(a_long_job_costs_interactive_claude_code_two_calls, Jobs) {
  const auto working = hold();
  respond({{script::Say{"Halfway", "commentary"}, working, script::Say{"The job's answer."}}});
  // Claude's model starts a job, waits for its result, and otherwise ends its turn.
  std::string conversation;
  int calls = 0;
  int turns_ended = 0;
  const ClaudeModel claude_model(loop, [&](const json::array& messages) -> std::vector<ToolUse> {
    conversation = to_json(messages);
    if (calls == 2) {
      ++turns_ended;
      return {};
    }
    if (++calls == 1) return {{"codex_start", {{"prompt", "Work for long"}}}};
    const auto id = conversation.substr(conversation.find("job-0"), 24);
    return {{"codex_result", {{"job_id", id}, {"wait_seconds", 86400}}}};
  });
  auto settings = json_object(R"({"hasCompletedOnboarding": true, "theme": "dark",
      "mcpServers": {"codex": {"args": ["--tools=jobs"]}}})");
  settings["mcpServers"].at("codex").as_object()["command"] = shim_program().string();
  settings["projects"].emplace_object()[project.string()] =
      json::object{{"hasTrustDialogAccepted", true}};
  write_file(user_home / ".claude.json", to_json(settings));

  Launch launch = claude_model.launch();
  const auto program = std::exchange(launch.program, os::find_on_path("script").at(0));
  launch.flags = {"-qfc",
                  cat("stty cols 120 rows 40; exec ", shell_word(program.string()),
                      " 'Run a job' --allowedTools mcp__codex"),
                  "/dev/null"};
  launch.env["TERM"] = "xterm";
  // By default a call moves to the background after two minutes.
  if (!os::env("SHIM_TEST_DEFAULT_BACKGROUND"))
    launch.env["CLAUDE_CODE_MCP_AUTO_BACKGROUND_MS"] = "2000";
  std::string screen;
  const auto show = [&](std::string_view bytes) { screen += bytes; };
  const auto terminal =
      must(os::start_child(loop, command(launch), {.on_output = show, .on_error_output = show}));

  // The first prompt may be sent before the server's tools are known.
  const auto has_begun = [&] { return calls > 0; };
  for (int attempt = 0; attempt < 20 && !eventually(has_begun, 2s); ++attempt) {
    terminal->send("Run a job");
    if (!eventually(has_begun, 500ms)) terminal->send("\r");
  }
  const bool turn_ended = has_begun() && eventually([&] { return turns_ended > 0; }, 180s);
  BOOST_TEST(turn_ended, without_ansi(screen));
  BOOST_TEST(has(conversation, "background"));
  BOOST_TEST(!contains(conversation, "The job's answer."));
  working.release();
  const bool woken =
      turn_ended && eventually([&] { return contains(conversation, "The job's answer."); });
  BOOST_TEST(woken, conversation);
  BOOST_TEST(calls == 2);
  for (const auto& process : running(program.string()))
    ::kill(static_cast<pid_t>(process.pid), SIGKILL);
}

}  // namespace
}  // namespace shim::test
