// Bad input costs no other call, and input past a limit is refused in bounded memory.

#include <sys/resource.h>

#include <csignal>

#include "support/scenario.h"

namespace shim::test {
namespace {

constexpr std::size_t kMiB = std::size_t{1} << 20U;

struct Input : Scenario {
  /// Holds a turn open in `thread`, which must come through unharmed.
  void start_bystander() {
    model.on("stand by", {hold, script::Say{"unharmed"}});
    thread = new_thread();
    bystander = begin_reply(thread, "stand by");
    await_arrivals(hold);
  }

  void check_bystander() {
    hold.release();
    BOOST_TEST(server().await(bystander).text() == "unharmed");
  }

  /// Codex runs already, and so does not inherit the cap.
  static void cap_memory(std::int64_t pid, std::size_t bytes) {
    const rlimit cap{bytes, bytes};
    if (shim_is_sanitized()) return;
    BOOST_REQUIRE(::prlimit(static_cast<pid_t>(pid), RLIMIT_DATA, &cap, nullptr) == 0);
  }

  /// Calls `codex` with arguments that are sent byte for byte, and gives the response's line.
  std::string call_raw(std::string_view arguments) {
    const std::string id = cat(R"("id":"raw-)", server().lines.size(), "\"");
    server().send(cat(R"({"jsonrpc":"2.0",)", id,
                      R"(,"method":"tools/call","params":{"name":"codex","arguments":)", arguments,
                      "}}\n"));
    const auto find = [&] {
      return std::ranges::find_if(server().lines, [&](auto& line) { return contains(line, id); });
    };
    BOOST_REQUIRE(eventually([&] { return find() != server().lines.end(); }));
    return *find();
  }

  const script::Hold hold{};
  std::string thread;
  PendingCall bystander;
};

BOOST_FIXTURE_TEST_SUITE(input, Input)

BOOST_AUTO_TEST_CASE(broken_text_is_repaired_and_costs_no_other_call) {
  start_bystander();
  BOOST_TEST(has(call_raw(R"({"prompt":"cut \ud83d here"})"), "echo: cut \uFFFD here"));
  BOOST_TEST(has(call_raw("{\"prompt\":\"bad \xff here\"}"), "echo: bad \uFFFD here"));
  BOOST_TEST(has(call_raw("{\"prompt\":\"key\",\"config\":{\"k\xc3\":\"\\udc00\"}}"), "echo: key"));
  check_bystander();
}

BOOST_AUTO_TEST_CASE(a_directory_whose_name_is_no_utf8_does_not_end_codex) {
  const auto folder = home.root / "caf\xe9";
  std::filesystem::create_directory(folder);
  start({.directory = folder});
  const auto good = new_thread({{"cwd", project.string()}});
  const auto running = codex_pid();
  const auto result = codex({{"prompt", "hello"}});
  BOOST_TEST(result.is_error);
  BOOST_TEST(has(result.text(), "UTF-8"));
  BOOST_TEST(answers(good));
  BOOST_TEST(codex_pid() == running);
}

BOOST_AUTO_TEST_CASE(input_past_a_limit_is_refused_under_a_memory_cap) {
  start_bystander();
  cap_memory(server().process().pid(), 256 * kMiB);
  BOOST_TEST(has(call_raw(cat(R"({"prompt":")", std::string(64 * kMiB, 'x'), "\"}")), "64 MiB"));
  const std::string nested = std::string(kMiB / 4, '[') + std::string(kMiB / 4, ']');
  BOOST_TEST(has(call_raw(cat(R"({"prompt":"","config":)", nested, "}")), "deep"));
  const std::string many = join(std::vector<std::string_view>(1'000'001, "0"), ",");
  BOOST_TEST(has(call_raw(cat(R"({"prompt":[)", many, "]}")), "1000000 JSON values"));
  BOOST_TEST(has(codex({{"prompt", std::string(kMiB + 1, 'x')}}).text(), "1048576"));
  check_bystander();
}

BOOST_AUTO_TEST_CASE(the_longest_prompt_counts_characters_and_runs) {
  start({.flags = {"--no-events"}, .tap = false});
  const std::string prompt = "é" + std::string(kMiB - 1, 'x');
  model.on("é", {script::Say{"read"}});
  BOOST_TEST(codex({{"prompt", prompt}}).text() == "read");
  BOOST_CHECK(model.requests.front().prompt() == prompt);
}

BOOST_AUTO_TEST_CASE(calls_past_the_limit_are_refused_until_some_end) {
  start_bystander();
  cap_memory(server().process().pid(), 256 * kMiB);
  std::vector<PendingCall> queued;
  while (queued.size() < 999) queued.push_back(begin_reply(thread, "queued"));
  BOOST_TEST(has(codex({{"prompt", "one more"}}).text(), "Too many calls"));
  for (const auto& call : queued) {
    BOOST_REQUIRE(!call.done());
    server().cancel(call);
  }
  new_thread();
  check_bystander();
  BOOST_TEST(answers(thread));
  BOOST_TEST(times_asked("queued") == 0);
}

BOOST_AUTO_TEST_CASE(arguments_past_the_limit_in_all_are_refused_until_some_calls_end) {
  start_bystander();
  cap_memory(server().process().pid(), 256 * kMiB);
  const std::string prompt(kMiB, 'x');
  std::vector<PendingCall> queued;
  while (queued.size() < 127) queued.push_back(begin_reply(thread, prompt));
  BOOST_TEST(has(codex({{"prompt", prompt}}).text(), "128 MiB"));
  for (const auto& call : queued) {
    BOOST_REQUIRE(!call.done());
    server().cancel(call);
  }
  model.on("xxx", {script::Say{"read"}});
  BOOST_TEST(codex({{"prompt", prompt}}).text() == "read");
  check_bystander();
}

BOOST_AUTO_TEST_CASE(a_client_that_stops_reading_is_no_longer_read) {
  start(through_relay());
  start_bystander();
  server().recording = false;
  const auto shim = pid_below(server().process().pid(), shim_program().string());
  const auto relay = relay_pid();
  send_signal(relay, SIGSTOP);

  // Each answer repeats the id.
  const std::string ping = cat(R"({"method":"ping","id":")", std::string(kMiB, 'x'), "\"}\n");
  for (int i = 0; i < 64; ++i) server().send(ping);
  const auto bytes_read = [&] { return process_figure(shim, "io", "rchar"); };
  BOOST_TEST(eventually([&] { return bytes_read() > 32 * kMiB; }));
  BOOST_TEST(!eventually([&] { return bytes_read() > 40 * kMiB; }, 500ms));

  // Turns go on meanwhile, and their events are dropped.
  hold.release();
  BOOST_TEST(eventually([&] { return times_told("turn/completed") == 2; }));
  send_signal(relay, SIGCONT);
  check_bystander();
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace shim::test
