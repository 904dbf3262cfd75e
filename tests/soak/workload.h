#pragma once

#include <filesystem>
#include <optional>
#include <random>
#include <string>

#include "diagnostics/harness/model_dialect.h"
#include "diagnostics/harness/tool_result.h"

// What the soak's calls do, and what each must answer.
namespace shim::soak {

class Random {
public:
  explicit Random(std::uint64_t seed) : engine_(seed) {}

  std::size_t below(std::size_t limit) { return engine_() % limit; }
  bool percent(std::size_t chance) { return below(100) < chance; }
  /// Up to 2 s, and mostly short, as most of a call's steps are.
  Duration delay() { return Duration(1 + below(std::size_t{2} << below(11))); }

private:
  std::mt19937_64 engine_;
};

enum class Work {
  kAnswer,
  kCommand,
  kApproval,
  kFailure,
  kSubAgent,
  /// These two end only when they are stopped.
  kEndlessCommand,
  kEndlessSubAgent,
};

struct Plan {
  std::size_t number = 0;
  Work work = Work::kAnswer;
  Duration model_delay{};
  std::optional<Duration> cancel_after;
  std::optional<Duration> timeout;
  /// Whether an endless command leaves its process group, as `timeout` does.
  bool leaves_group = false;

  static Plan draw(std::size_t number, Random& random);

  bool endless() const { return work >= Work::kEndlessCommand; }
  std::string prompt() const;
  /// The command line of an endless command, which no other call has.
  std::string sleeper() const;

  /// The model's next response. A command tries to make a file in `outside`, named for its thread.
  /// If it can write there, it also starts a daemon, which puts its pid in `outside`/daemons.
  script::Script respond(const diagnostics::ModelRequest& request,
                         const std::filesystem::path& outside) const;

  /// What is wrong with the result; empty if nothing. `disturbed` allows for a killed Codex.
  std::string fault_in(const diagnostics::ToolResult& result, bool disturbed) const;
};

/// The number of the call that a prompt, or its sub-agent's, belongs to.
std::size_t number_in(const std::string& prompt);

}  // namespace shim::soak
