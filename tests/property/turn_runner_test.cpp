#include "codex/turn_runner.h"

#include <deque>

#include "base/log.h"
#include "os/system.h"
#include "property/simulated_codex.h"
#include "support/checks.h"
#include "support/manual_clock.h"
#include "support/scratch_folder.h"

namespace shim::test {
namespace {

using codex::Outcome;
using codex::Status;

/// Random calls, replies, cancels and timeouts against one runner, all from one seed.
class Scenario {
public:
  explicit Scenario(unsigned seed) : world{clock_, std::mt19937(seed), seed % 2 == 0} {}

  void play() {
    for (int step = 0; step < 40; ++step) {
      if (world.chance(60) || calls_.empty()) {
        start_call();
      } else if (Call& call =
                     calls_[static_cast<std::size_t>(world.below(static_cast<int>(calls_.size())))];
                 call.outcomes.empty()) {
        call.disturbed = true;
        call.handle->stop({});
      }
      if (world.chance(5)) stamp_ += "updated";
      clock_.advance(Duration(world.below(world.chance(5) ? 4000 : 60)));
    }
    clock_.advance(10min);
  }

  void check() {
    BOOST_REQUIRE_MESSAGE(world.violations.empty(), join(world.violations, "\n"));
    for (const auto& call : calls_) check_call(call);
    for (const auto& [id, prompts] : world.histories) {
      // Prompts are numbered, so this also shows that none ran twice.
      BOOST_REQUIRE(std::adjacent_find(prompts.begin(), prompts.end(), std::greater_equal()) ==
                    prompts.end());
    }
    BOOST_REQUIRE(runner_.at_rest());
    BOOST_REQUIRE(!clock_.has_timers());
    BOOST_REQUIRE_EQUAL(world.living_servers, 0);
    BOOST_REQUIRE_EQUAL(open_questions_, 0);
  }

private:
  struct Call {
    std::string prompt;
    codex::TurnHandle handle;
    bool disturbed = false;
    std::vector<Outcome> outcomes;
  };

  codex::TurnRunner::Options options() {
    codex::TurnRunner::Options made{.defaults = {.home = home_.folder, .cwd = "/"}, .idle = 2s};
    made.defaults.settings.sandbox = protocol::SandboxMode::kReadOnly;
    made.codex.locate = [this] { return codex::Installation{.stamp = stamp_}; };
    made.codex.launcher = [this](const os::Command& /*command*/, os::Child::Handlers handlers) {
      return std::make_unique<SimulatedCodex>(world, std::move(handlers));
    };
    return made;
  }

  void start_call() {
    Call& call = calls_.emplace_back(Call{cat("prompt ", 100 + calls_.size())});
    codex::TurnRequest request{.work = codex::Prompt{call.prompt}};
    if (!world.histories.empty() && world.chance(70)) {
      const int among = std::min(4, static_cast<int>(world.histories.size()));
      request.thread =
          codex::OldThread{std::next(world.histories.begin(), world.below(among))->first};
    }
    if (world.chance(25)) request.timeout = Duration(world.below(300));
    call.disturbed = request.timeout.has_value();
    call.handle = runner_.run(
        std::move(request),
        {.on_event = [&call](const auto& /*event*/) { BOOST_REQUIRE(call.outcomes.empty()); },
         .on_approval = [this](const auto& /*approval*/,
                               auto decide) { return ask(std::move(decide)); },
         .on_outcome = [this, &call](Outcome outcome) { on_outcome(call, std::move(outcome)); }});
  }

  std::shared_ptr<void> ask(std::function<void(codex::Verdict)> decide) {
    ++open_questions_;
    const auto timer = std::make_shared<Timer>(
        clock_.after(Duration(world.below(200)),
                     [decide = std::move(decide)] { decide({codex::Verdict::kApprove}); }));
    return {timer.get(), [this, timer](void* /*timer*/) { --open_questions_; }};
  }

  void on_outcome(Call& call, Outcome outcome) {
    // A frozen server can stop nothing, and the caller is not kept waiting for it.
    if (outcome.stopped && !world.faulty && world.at_work.contains(call.prompt)) {
      world.violations.push_back(cat("still at work after its stop: ", call.prompt));
    }
    call.outcomes.push_back(std::move(outcome));
  }

  void check_call(const Call& call) const {
    BOOST_TEST_INFO_SCOPE(call.prompt);
    BOOST_REQUIRE_EQUAL(call.outcomes.size(), 1U);
    BOOST_REQUIRE_EQUAL(call.handle.use_count(), 1);
    const Outcome& outcome = call.outcomes.front();
    const bool completed = outcome.status == Status::kCompleted;
    BOOST_REQUIRE_EQUAL(outcome.answer, completed ? cat("answer to ", call.prompt) : "");
    if (completed) BOOST_REQUIRE(has(world.histories.at(outcome.thread_id), call.prompt));
    const bool explained = completed || (outcome.stopped && call.disturbed) ||
                           outcome.error_code == codex::ErrorCode::kModelError ||
                           (outcome.error_code == codex::ErrorCode::kCodexExited && world.faulty);
    BOOST_REQUIRE_MESSAGE(explained, outcome.cause);
  }

  ScratchFolder home_;
  ManualClock clock_;

public:
  World world;

private:
  std::string stamp_;
  int open_questions_ = 0;
  std::deque<Call> calls_;
  codex::TurnRunner runner_{clock_, options()};
};

struct QuietLog {
  QuietLog() {
    set_log_sink([](std::string /*line*/) {});
  }  // NOLINT(performance-*): its type is fixed
  ~QuietLog() { set_log_sink(nullptr); }
};

BOOST_FIXTURE_TEST_CASE(each_call_gets_one_right_answer_and_nothing_is_left, QuietLog) {
  const auto seeds = std::stoul(os::env("SHIM_TEST_SEEDS").value_or("100"));
  for (unsigned seed = 1; seed <= seeds; ++seed) {
    BOOST_TEST_INFO_SCOPE("seed " << seed);
    Scenario scenario(seed);
    scenario.play();
    scenario.check();
  }
}

BOOST_FIXTURE_TEST_CASE(the_simulation_keeps_to_the_real_schema, QuietLog) {
  Scenario scenario(2);
  scenario.play();
  BOOST_REQUIRE(!scenario.world.wires.empty());
  for (const auto& wire : scenario.world.wires) {
    BOOST_TEST(join(wire_faults(wire, Sender::kServer), "\n") == "");
    BOOST_TEST(join(wire_faults(wire, Sender::kClient), "\n") == "");
  }
}

}  // namespace
}  // namespace shim::test
