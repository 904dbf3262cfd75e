#include "soak/workload.h"

#include <array>

#include "base/text.h"

namespace shim::soak {
namespace {

using namespace script;

constexpr std::string_view kAnswerStart = "answer to ";

std::string answer_to(std::size_t number, std::string_view thread_id) {
  return cat(kAnswerStart, number, " in ", thread_id);
}

/// The command waits until the daemon has detached itself, and does nothing in a sandbox.
std::string start_daemon(const std::filesystem::path& outside, std::size_t number) {
  return cat("cd ", shell_word((outside / "daemons").string()), " && touch . && [ ! -e ", number,
             " ] && { setsid sh -c 'echo $$ > ", number, "; exec sleep 86400' >/dev/null 2>&1 & ",
             "until [ -s ", number, " ]; do sleep 0.01; done; }; ");
}

}  // namespace

Plan Plan::draw(std::size_t number, Random& random) {
  using enum Work;
  constexpr std::array kMix{kAnswer,  kAnswer,   kAnswer,         kAnswer,
                            kAnswer,  kCommand,  kCommand,        kApproval,
                            kFailure, kSubAgent, kEndlessCommand, kEndlessSubAgent};
  Plan plan{number, kMix.at(random.below(kMix.size())), random.delay() / 4};
  if (plan.endless() || random.percent(15)) {
    const Duration head_start = plan.endless() && random.percent(60) ? 1s : 0s;
    (random.percent(60) ? plan.cancel_after : plan.timeout) = head_start + random.delay();
  }
  return plan;
}

std::string Plan::prompt() const { return cat(number, " is this call"); }

std::string Plan::sleeper() const { return cat("sleep 900.", number); }

std::size_t number_in(const std::string& prompt) { return std::stoul(prompt); }

Script Plan::respond(const diagnostics::ModelRequest& request,
                     const std::filesystem::path& outside) const {
  const bool from_parent = request.prompt() == prompt();
  Script turn{Pause{model_delay}};
  if (from_parent && (work == Work::kSubAgent || work == Work::kEndlessSubAgent)) {
    turn.emplace_back(
        Call{"spawn_agent", {{"message", cat(number, " has a sub-agent")}}, "multi_agent_v1"});
  } else if (endless()) {
    turn.emplace_back(Run{cat(start_daemon(outside, number), leaves_group ? "timeout 999 " : "",
                              sleeper(), "; true")});
  } else if (work == Work::kCommand) {
    turn.emplace_back(Run{cat(start_daemon(outside, number), "touch ",
                              shell_word((outside / request.thread_id).string()))});
  } else if (work == Work::kApproval) {
    turn.emplace_back(Run{"true", "to be asked"});
  } else if (work == Work::kFailure) {
    turn.emplace_back(Fail{cat("failure of ", number, ".")});
  }
  if (endless()) turn.emplace_back(Pause{3min});
  turn.emplace_back(Say{answer_to(number, request.thread_id), "final_answer", 3});
  return response_of(turn, request.round);
}

std::string Plan::fault_in(const diagnostics::ToolResult& result, bool disturbed) const {
  const std::string answer = answer_to(number, result.thread_id());
  if (!result.is_error) {
    const bool can_answer = !endless() && work != Work::kFailure;
    return can_answer && result.text() == answer ? "" : cat("the answer is ", result.text());
  }
  const std::string_view details = result.texts.size() > 1 ? result.texts[1] : std::string_view();
  if (const auto partial = details.find(kAnswerStart);
      partial != std::string::npos && !answer.starts_with(details.substr(partial))) {
    return cat("the partial answer is ", details.substr(partial));
  }
  const bool expected =
      (work == Work::kFailure && contains(result.text(), cat("failure of ", number, "."))) ||
      (timeout && contains(result.text(), "timed out")) ||
      (disturbed && contains(result.text(), "signal 9"));
  return expected ? "" : cat("it failed with: ", result.text());
}

}  // namespace shim::soak
