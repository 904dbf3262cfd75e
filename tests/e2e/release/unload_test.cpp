// Threads are let go: when idle, to another process, and for a new Codex.

#include <csignal>

#include "support/scenario.h"

namespace shim::test {
namespace {

using namespace script;

struct Release : Scenario {
  Release() { model.on("serve", {in_background(), Say{"serving"}}); }

  bool codex_stops() {
    return eventually([&] { return codex_pid() == 0; });
  }

  void end_command() {
    for (const auto& process : processes()) {
      if (process.command == kSleeper) send_signal(process.pid, SIGKILL);
    }
  }

  /// Gives the pid of the server that was suspended.
  std::int64_t suspend_and_start_another() {
    sync();
    const auto holder = server().process().pid();
    send_signal(holder, SIGSTOP);
    start();
    return holder;
  }

  /// Installs a Codex that notes `version` in the file "ran".
  Launch install(std::string_view version) const {
    const auto path = write_script(home.root / "installed",
                                   cat("printf ", version, " >> ", (home.root / "ran").string(),
                                       "\nexec ", shell_word(codex_program().string()), " \"$@\""));
    return {.flags = {"--codex-bin", path.string()}};
  }
  std::string versions_run() const { return file_text(home.root / "ran"); }
};

BOOST_FIXTURE_TEST_SUITE(unloading, Release)

BOOST_AUTO_TEST_CASE(an_idle_thread_goes_with_its_sub_agents_and_then_codex_stops) {
  start({.flags = {"--idle-seconds", "0.3"}});
  const Hold hold;
  model.on("delegate", {spawn_agent("child"), Say{"delegated"}});
  model.on("child", {hold});
  const auto thread = new_thread({{"prompt", "delegate"}});
  BOOST_TEST(codex_stops());
  BOOST_TEST(times_told("thread/closed") == 2);

  const auto result = reply(thread, "again");
  BOOST_TEST(result.text() == "echo: again");
  BOOST_TEST(result.list("warnings").empty());
  BOOST_TEST(join(last_request().user_messages, "|") == "delegate|again");
}

BOOST_AUTO_TEST_CASE(at_most_eight_stay_loaded_and_one_with_a_command_does_not_count) {
  const auto serving = new_thread({{"prompt", "serve"}});
  std::vector<std::string> threads;
  while (threads.size() < 10) threads.push_back(new_thread());
  BOOST_TEST(eventually([&] { return times_told("thread/closed") == 2; }));
  BOOST_TEST(answers(threads[2]));
  BOOST_TEST(answers(serving));
  BOOST_TEST(sent("thread/resume").empty());
  BOOST_TEST(runs());
  BOOST_TEST(answers(threads[0]));
  BOOST_TEST(sent("thread/resume").size() == 1);
}

BOOST_AUTO_TEST_CASE(a_background_command_keeps_its_thread_until_it_ends) {
  start({.flags = {"--idle-seconds", "0"}});
  const auto serving = new_thread({{"prompt", "serve"}});
  await_command();
  const auto other = new_thread();
  BOOST_TEST(eventually([&] { return times_told("thread/closed", other) == 1; }));
  BOOST_TEST(times_told("thread/closed", serving) == 0);
  BOOST_TEST(runs());
  end_command();
  BOOST_TEST(codex_stops());
}

BOOST_AUTO_TEST_CASE(an_approved_command_keeps_its_thread_only_if_it_could_start) {
  Launch asked{.flags = {"--idle-seconds", "0"}};
  asked.handshake->capabilities["elicitation"].emplace_object();
  start(asked).on_elicitation = [](const json::value&, rpc::Reply answer) {
    answer(json_object(R"({"action": "accept"})"));
  };
  model.on("astray", {Run{"ls", "to look", {{"workdir", "/no/such/folder"}}}, Say{"tried"}});
  model.on("outside",
           {Run{std::string(kSleeper), "to serve", {{"yield_time_ms", 250}}}, Say{"serving"}});
  const auto serving = new_thread({{"prompt", "outside"}});
  await_command();
  const auto astray = new_thread({{"prompt", "astray"}});
  BOOST_TEST(eventually([&] { return times_told("thread/closed", astray) == 1; }));
  BOOST_TEST(times_told("thread/closed", serving) == 0);
  BOOST_TEST(runs());
}

BOOST_AUTO_TEST_CASE(a_second_process_takes_an_idle_thread_and_waits_for_a_busy_one) {
  McpClient& first = server();
  const auto thread = new_thread();
  start();
  BOOST_TEST(reply(thread, "second").text() == "echo: second");

  const Hold hold;
  model.on("slow", {hold, Say{"slow answer"}});
  const auto slow = first.begin("codex-reply", {{"threadId", thread}, {"prompt", "slow"}});
  await_arrivals(hold);
  BOOST_TEST(reply(thread, "impatient", {{"timeout-seconds", 0.3}}).error_code() == "timeout");
  const auto waiting = begin_reply(thread, "patient");
  sync();
  hold.release();
  BOOST_TEST(first.await(slow).text() == "slow answer");
  BOOST_TEST(server().await(waiting).text() == "echo: patient");
  BOOST_TEST(join(last_request().user_messages, "|") == "hello|second|slow|patient");
}

BOOST_AUTO_TEST_CASE(a_hand_over_stops_a_background_command_and_says_so) {
  model.on("fork", {in_background(kForker), Say{"serving"}});
  const auto thread = new_thread({{"prompt", "fork"}, {"sandbox", "danger-full-access"}});
  await_command(kSleeper, 2);
  start();
  const Instant asked = loop.now();
  const auto result = reply(thread, "mine now");
  BOOST_TEST_MESSAGE("handed over and answered in " << (loop.now() - asked) / 1ms << " ms");
  BOOST_TEST(result.text() == "echo: mine now");
  BOOST_TEST(has(result.list("warnings"), kSleeper));
  BOOST_TEST(!runs());
  BOOST_TEST(reply(thread, "again").list("warnings").empty());
}

BOOST_AUTO_TEST_CASE(a_sub_agent_at_work_holds_a_restart_off_and_what_befalls_it_is_told) {
  start(install("1"));
  const Hold before;
  const Hold after;
  model.on("delegate", {spawn_agent("child"), Say{"delegated"}});
  model.on("child", {before, Run{"true", "to look"}, after});
  const auto thread = new_thread({{"prompt", "delegate"}});
  await_arrivals(before);
  before.release();
  await_arrivals(after);
  install("2");
  BOOST_TEST(has(reply(thread, "news?").list("warnings"), "asked for approval"));
  BOOST_TEST(versions_run() == "1");
  start();
  BOOST_TEST(has(reply(thread, "mine now").list("warnings"), "sub-agent"));
}

BOOST_AUTO_TEST_CASE(a_thread_of_a_killed_process_is_free) {
  const Hold hold;
  model.on("slow", {hold});
  const auto thread = new_thread();
  begin_reply(thread, "slow");
  await_arrivals(hold);
  McpClient& first = server();
  start();
  const auto waiting = begin_reply(thread, "next");
  first.process().kill();
  BOOST_TEST(server().await(waiting).text() == "echo: next");
  BOOST_TEST(eventually([&] { return first.exit_status.has_value(); }));
}

BOOST_AUTO_TEST_CASE(an_updated_codex_is_used_once_no_turn_and_no_command_runs) {
  start(install("1"));
  const Hold hold;
  model.on("slow", {hold, Say{"slow answer"}});
  const auto thread = new_thread();
  const auto slow = begin_reply(thread, "slow");
  await_arrivals(hold);
  install("2");
  new_thread();
  hold.release();
  BOOST_TEST(server().await(slow).text() == "slow answer");
  BOOST_TEST(versions_run() == "1");

  BOOST_TEST(reply(thread, "serve").text() == "serving");
  BOOST_TEST(versions_run() == "12");
  await_command();
  install("3");
  BOOST_TEST(answers(thread));
  BOOST_TEST(versions_run() == "12");
  end_command();
  BOOST_TEST(eventually([&] { return answers(thread) && versions_run() == "123"; }));
}

BOOST_AUTO_TEST_CASE(a_suspended_process_with_an_idle_thread_is_not_waited_for) {
  const auto thread = new_thread();
  const auto holder = suspend_and_start_another();
  BOOST_TEST(reply(thread, "anyone?").error_code() == "thread_busy");
  send_signal(holder, SIGCONT);
  BOOST_TEST(answers(thread));
}

BOOST_AUTO_TEST_CASE(a_call_is_not_refused_for_the_time_that_an_earlier_one_waited) {
  const auto thread = new_thread();
  const auto holder = suspend_and_start_another();
  const auto early = begin_reply(thread, "early");
  BOOST_TEST(reply(thread, "impatient", {{"timeout-seconds", 7}}).error_code() == "timeout");
  const auto late = begin_reply(thread, "late");
  BOOST_TEST(server().await(early).error_code() == "thread_busy");
  send_signal(holder, SIGCONT);
  BOOST_TEST(server().await(late).text() == "echo: late");
}

BOOST_AUTO_TEST_CASE(a_slow_hand_over_is_waited_for) {
  start(with_input_filter("*thread/unsubscribe*) [ -e let-go ] || continue ;;"));
  const auto thread = new_thread();
  start();
  BOOST_TEST(reply(thread, "mine", {{"timeout-seconds", 11}}).error_code() == "timeout");
  write_file(home.root / "let-go", "");
  BOOST_TEST(answers(thread));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace shim::test
