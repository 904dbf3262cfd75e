#pragma once

#include "support/end_to_end.h"

namespace shim::test {

/// A command that outlasts any test, and the step that leaves it running behind the turn.
inline constexpr std::string_view kSleeper = "sleep 987";
script::Run in_background(std::string_view command = kSleeper);

/// A command that runs `kSleeper` twice: in its process group, and in one that Codex does not end.
inline constexpr std::string_view kForker = "sleep 987 & timeout 999 sleep 987; true";

script::Call spawn_agent(std::string_view prompt);

void send_signal(std::int64_t pid, int signal);

/// The end-to-end fixture, with the means to disturb Codex and to see what became of its work.
class Scenario : public EndToEnd {
public:
  /// Starts a thread with these arguments, and gives its id. A failure ends the test.
  std::string new_thread(json::object arguments = {});

  PendingCall begin_reply(std::string_view thread_id, std::string_view prompt,
                          json::object more = {});

  /// Whether a reply with a prompt of its own gets the answer to that prompt.
  boost::test_tools::predicate_result answers(std::string_view thread_id);

  /// Whether a command in the thread can make a file in `folder`.
  bool can_write(std::string_view thread_id, const std::filesystem::path& folder);

  /// Ends the latest server, and starts another.
  void restart(const Launch& launch = {});

  /// Returns once the latest server has read all that was sent to it.
  void sync() { must(server().request("ping")); }

  /// These run the event loop until it is so. If it never is, they end the test.
  void await_arrivals(const script::Hold& hold, std::size_t count = 1);
  void await_command(std::string_view command = kSleeper, std::size_t count = 1);
  void await_file(const std::filesystem::path& path);

  bool runs(std::string_view command = kSleeper, std::size_t count = 1) const;

  /// The pid of the latest server's app-server, or 0.
  std::int64_t codex_pid();

  /// How many prompts that contain `phrase` have reached the model.
  std::size_t times_asked(std::string_view phrase) const;

  /// How many notifications of this method app-server has sent, about one thread or any.
  std::size_t times_told(std::string_view method, std::string_view thread_id = {}) const;

  /// Puts a shell script in Codex's place, behind the tap. In it, `codex` runs the real one, and
  /// the working directory is `home.root`.
  Launch with_script(std::string_view body, std::vector<std::string> flags = {}) const;

  /// Real Codex behind a filter. `cases` are arms of a shell `case` on each `$line` that we send;
  /// they can `continue` to swallow it, and write to descriptor 3 to answer it.
  Launch with_input_filter(std::string_view cases, std::vector<std::string> flags = {}) const;

  /// Real Codex, with its output changed by a sed program.
  Launch with_output_filter(std::string_view sed, std::vector<std::string> flags = {}) const;

  /// The server with its output passing through `cat`, which can be stopped or killed.
  static Launch through_relay();
  std::int64_t relay_pid() { return pid_below(server().process().pid(), "cat"); }

private:
  int serial_ = 0;
};

}  // namespace shim::test
