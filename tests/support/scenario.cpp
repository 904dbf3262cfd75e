#include "support/scenario.h"

#include <csignal>
#include <utility>

namespace shim::test {

script::Run in_background(std::string_view command) {
  return {.command = std::string(command), .options = {{"yield_time_ms", 250}}};
}

script::Call spawn_agent(std::string_view prompt) {
  return {"spawn_agent", {{"message", prompt}}, "multi_agent_v1"};
}

void send_signal(std::int64_t pid, int signal) {
  // To `kill`, 0 is our whole group.
  BOOST_REQUIRE(pid > 0);
  BOOST_REQUIRE(::kill(static_cast<pid_t>(pid), signal) == 0);
}

std::string Scenario::new_thread(json::object arguments) {
  arguments.emplace("prompt", "hello");
  const auto result = codex(std::move(arguments));
  BOOST_REQUIRE_MESSAGE(!result.is_error, result.text());
  return result.thread_id();
}

PendingCall Scenario::begin_reply(std::string_view thread_id, std::string_view prompt,
                                  json::object more) {
  more["threadId"] = thread_id;
  more["prompt"] = prompt;
  return server().begin("codex-reply", std::move(more));
}

boost::test_tools::predicate_result Scenario::answers(std::string_view thread_id) {
  const std::string prompt = cat("question ", ++serial_);
  const std::string answer = reply(thread_id, prompt).text();
  boost::test_tools::predicate_result right(answer == "echo: " + prompt);
  if (!right) right.message() << "`" << prompt << "` got: " << answer;
  return right;
}

bool Scenario::can_write(std::string_view thread_id, const std::filesystem::path& folder) {
  const std::string name = cat("probe-", ++serial_, ".txt");
  const std::string command = cat("touch ", shell_word((folder / name).string()), "; echo ran");
  model.on(name, {script::Run{command}, script::Say{"tried"}});
  BOOST_TEST_REQUIRE(reply(thread_id, name).text() == "tried");
  BOOST_TEST_REQUIRE(has(last_request().tool_outputs.back(), "ran\n"));
  return os::path_exists(folder / name);
}

void Scenario::restart(const Launch& launch) {
  BOOST_REQUIRE(server().close());
  start(launch);
}

void Scenario::await_arrivals(const script::Hold& hold, std::size_t count) {
  BOOST_REQUIRE(eventually([&] { return hold.arrivals() >= count; }));
}

void Scenario::await_command(std::string_view command, std::size_t count) {
  BOOST_REQUIRE_MESSAGE(eventually([&] { return runs(command, count); }), command << " never ran");
}

void Scenario::await_file(const std::filesystem::path& path) {
  BOOST_REQUIRE_MESSAGE(eventually([&] { return os::path_exists(path); }), "no " << path);
}

bool Scenario::runs(std::string_view command, std::size_t count) const {
  return std::cmp_greater_equal(std::ranges::count(processes(), command, &Process::command), count);
}

std::int64_t Scenario::codex_pid() {
  return pid_below(server().process().pid(), codex_program().string() + " app-server");
}

std::size_t Scenario::times_asked(std::string_view phrase) const {
  return std::ranges::count_if(model.requests, [&](const ModelRequest& request) {
    return request.round == 0 && contains(request.prompt(), phrase);
  });
}

std::size_t Scenario::times_told(std::string_view method, std::string_view thread_id) const {
  std::size_t count = 0;
  for (const auto& wire : wires()) {
    count += std::ranges::count_if(wire.received, [&](const json::value& message) {
      return string_member(message, "method") == method &&
             (thread_id.empty() || string_member(message.at("params"), "threadId") == thread_id);
    });
  }
  return count;
}

Launch Scenario::with_script(std::string_view body, std::vector<std::string> flags) const {
  const auto path = write_script(
      home.root / "codex.sh", cat("cd ", shell_word(home.root.string()), "\ncodex() { cd /; exec ",
                                  shell_word(codex_program().string()), " \"$@\"; }\n", body));
  return {.flags = std::move(flags), .env = {{"SHIM_TAP_CODEX", path.string()}}};
}

Launch Scenario::with_input_filter(std::string_view cases, std::vector<std::string> flags) const {
  return with_script(cat("exec 3>&1\nwhile IFS= read -r line; do\ncase $line in\n", cases,
                         "\nesac\nprintf '%s\\n' \"$line\"\ndone | codex \"$@\" 3>&-"),
                     std::move(flags));
}

Launch Scenario::with_output_filter(std::string_view sed, std::vector<std::string> flags) const {
  return with_script(cat("codex \"$@\" | sed -u -E ", shell_word(sed)), std::move(flags));
}

Launch Scenario::through_relay() {
  return {.flags = {"-c", "\"$0\" | cat", shim_program().string()}, .program = "/bin/sh"};
}

}  // namespace shim::test
