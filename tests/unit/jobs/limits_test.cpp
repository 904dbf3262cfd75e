#include "jobs/worker/limits.h"

#include "jobs/text/conditions.h"
#include "support/checks.h"

namespace shim::jobs {
namespace {

struct GoalTurns {
  bool take(const protocol::Notification& event) {
    return limit.check({event, turn_id, false}, now).has_value();
  }

  /// Runs one turn with one command, and says whether the goal was stopped as it began.
  bool turn(const std::string& output, Duration length = {}) {
    const bool stopped = take(protocol::TurnStartedNotification{});
    protocol::ThreadItem::CommandExecution command;
    command.aggregated_output = output;
    protocol::ItemStartedNotification started;
    started.item.value = command;
    take(started);
    now += length;
    protocol::ItemCompletedNotification completed;
    completed.item.value = command;
    take(completed);
    return stopped;
  }

  ProgressLimit limit;
  std::string turn_id;
  Instant now;
};

BOOST_AUTO_TEST_SUITE(limits)

BOOST_FIXTURE_TEST_CASE(a_goal_is_stopped_only_when_it_repeats_itself_without_waiting, GoalTurns) {
  for (int i = 0; i < 20; ++i) BOOST_TEST(!turn(cat(i, " tests fail")));
  for (int i = 0; i < 20; ++i) BOOST_TEST(!turn("still building", 1min));
  for (int i = 0; i < ProgressLimit::kMostIdleTurns; ++i) BOOST_TEST(!turn("3 tests fail"));
  BOOST_TEST(turn("3 tests fail"));
}

BOOST_AUTO_TEST_CASE(a_report_admits_an_unmet_condition_in_many_ways) {
  for (const char* line :
       {"1. NOT MET: the tests fail", "- Tests pass: **not met** (2 fail)",
        "| Tests pass | Not met | no network |", "2. \u274c Lint is clean", "- [ ] docs updated",
        "The second condition is only partially met.", "Condition 2 isn't met",
        "1: met; 2: not met", "Tests pass - FAILED",
        "This could not be met, as the network is off.", "MET: a\r\nUnmet: b",
        "NOT FULLY MET: 2 fail", "NOT YET MET", "Not MET: 2 fail", "CANNOT BE MET offline",
        "- `NOT MET`: 2 fail", "1: MET; 2: NOT MET", "**Tests pass**: **Failed**"}) {
    BOOST_TEST(unmet_condition(line).has_value(), line);
  }
  for (const char* line :
       {"1. MET: 12 passed, 0 failed", "MET: it prints NOT MET for a bad quota",
        "- Rejects a password if the rules are not met: met", "No unmet conditions.", "Unmet: none",
        "The message is `quota not met`", "```\nNOT MET\n```", "\u2705 Warns of unmet dependencies",
        "All met.", "", "`MET`: it prints `NOT MET` for a bad quota",
        "Does not crash \u2014 MET"}) {
    BOOST_TEST(!unmet_condition(line), line);
  }
  BOOST_TEST(unmet_label("Marked.\nCorrection: the second is NOT MET.").has_value());
  BOOST_TEST(!unmet_label("The first run: failed. Its peer dependency was unmet."));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace shim::jobs
