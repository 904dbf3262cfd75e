#include "os/lock_table.h"
#include "os/run.h"
#include "windows/fixture.h"

namespace shim::test {
namespace {

os::Command puppet(std::vector<std::string> args) {
  return {.program = test_program("puppet"), .args = std::move(args)};
}

struct ProcessFixture : WindowsFixture {
  std::string output;
  std::optional<os::ExitStatus> status;

  std::unique_ptr<os::Child> start(const os::Command& command) {
    return must(os::start_child(loop, command,
                                {.on_output = [this](auto bytes) { output += bytes; },
                                 .on_exit = [this](os::ExitStatus exit) { status = exit; }}));
  }

  std::string line() {
    BOOST_REQUIRE(loop.run_until([this] { return output.ends_with('\n'); }, 60s));
    return std::exchange(output, {});
  }

  std::string exit_text() {
    return loop.run_until([this] { return status.has_value(); }, 60s) ? status->describe() : "runs";
  }

  json::object report(const os::Command& command) {
    return json_object(must(os::run_to_end(loop, command, 60s)).output);
  }
};

BOOST_FIXTURE_TEST_SUITE(processes, ProcessFixture)

BOOST_AUTO_TEST_CASE(streams_are_binary_also_through_a_hand_over) {
  std::string bytes = "a\nb\r\n\x1a";
  bytes.append(1U << 20U, '\0');
  for (const auto& command : {puppet({"copy"}), puppet({"become", "copy"})}) {
    status.reset();
    const auto child = start(command);
    child->send(bytes);
    child->close_input();
    BOOST_TEST(exit_text() == "exit code 3");
    BOOST_TEST((std::exchange(output, {}) == bytes));
  }
}

BOOST_AUTO_TEST_CASE(text_reaches_the_child_as_it_is) {
  const std::vector<std::string> words{"",        "a b",        R"(model="x")", R"(C:\a b\)",
                                       R"(\\"\)", "%PATH% & *", "你好🙂",   "one\ntwo"};
  os::Command command = puppet({"report"});
  command.args.insert(command.args.end(), words.begin(), words.end());
  command.program = awkward / "copy.exe";
  std::filesystem::copy_file(test_program("puppet"), command.program);
  command.directory = awkward;
  const Variable inherited("GREETING", "old");
  command.env["Greeting"] = "hé 🙂";
  const auto seen = report(command);
  BOOST_TEST(to_json(seen.at("args")) == to_json(json::array(words.begin(), words.end())));
  BOOST_TEST(*string_member(seen, "greeting") == "hé 🙂");
  BOOST_TEST(*string_member(seen, "directory") == awkward.string());

  command.env["Greeting"] = std::nullopt;
  BOOST_TEST(report(command).at("greeting").as_string().empty());
}

BOOST_AUTO_TEST_CASE(a_batch_file_or_a_missing_program_is_an_error) {
  write_file(folder / "codex.CMD", "@echo off\r\n");
  BOOST_TEST(has(os::start_child(loop, {.program = folder / "codex.CMD"}, {}).error().message,
                 "needs a shell"));
  BOOST_TEST(
      has(os::start_child(loop, {.program = awkward / "none.exe"}, {}).error().message, "你好"));
}

BOOST_AUTO_TEST_CASE(a_later_child_does_not_hold_an_earlier_ones_input) {
  const auto first = start(puppet({"copy"}));
  const auto second = must(os::start_child(loop, puppet({"copy"}), {}));
  first->close_input();
  BOOST_TEST(exit_text() == "exit code 3");
}

BOOST_AUTO_TEST_CASE(descendants_end_with_the_child) {
  const auto child = start(puppet({"parent"}));
  const Watched sleeper(std::stoll(line()));
  BOOST_TEST(sleeper.runs());
  child->close_input();
  BOOST_TEST(exit_text() == "exit code 0");
  BOOST_TEST(sleeper.ends());
}

BOOST_AUTO_TEST_CASE(descendants_end_when_we_are_killed) {
  // The loop does not run after the kill, so it is not this test's own job that ends the sleeper.
  const auto us = start(puppet({"supervise"}));
  const Watched sleeper(std::stoll(line()));
  BOOST_TEST(sleeper.runs());
  Watched(us->pid()).kill();
  BOOST_TEST(sleeper.ends());
}

BOOST_AUTO_TEST_CASE(a_detached_process_runs_on_and_takes_its_descendants_with_it) {
  const auto log = awkward / "log";
  const auto pid = must(os::start_detached(puppet({"app-server"}), log));
  const Watched detached(pid);
  BOOST_REQUIRE(eventually([&] { return !file_text(log).empty(); }));
  const Watched sleeper(std::stoll(file_text(log)));
  BOOST_TEST((detached.runs() && sleeper.runs()));
  detached.kill();
  BOOST_TEST(sleeper.ends());
}

BOOST_AUTO_TEST_CASE(locks_exclude_other_processes_and_go_with_their_holder) {
  const auto path = awkward / "locks";
  const auto table = must(os::LockTable::open(path));
  const auto ours = table.try_lock("ours");
  BOOST_TEST((ours && table.try_lock("ours") && !table.held_elsewhere("ours")));
  const auto refused = start(puppet({"lock", path.string(), "ours"}));
  BOOST_TEST(line() == "taken\n");

  const auto holder = start(puppet({"lock", path.string(), "theirs"}));
  BOOST_TEST(line() == "held\n");
  BOOST_TEST((table.held_elsewhere("theirs") && !table.try_lock("theirs")));
  holder->kill();
  BOOST_TEST(exit_text() == "exit code 1");
  BOOST_TEST((!table.held_elsewhere("theirs") && table.try_lock("theirs")));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace shim::test
