#include "codex/thread/state.h"

#include <array>
#include <boost/test/unit_test.hpp>
#include <functional>
#include <map>

#include "base/text.h"

namespace shim::codex {
namespace {

using Action = ThreadState::Action;
using Obstacle = ThreadState::Obstacle;
using Phase = ThreadState::Phase;

const Failure kLost{ErrorCode::kCodexExited, "lost"};
constexpr ThreadState::CallEnd kAnswered{.reached_codex = true};
constexpr ThreadState::CallEnd kStopped{.reached_codex = true, .must_unload = true};

/// Such as "answer 1, rest".
std::string spelt(const ThreadState::Actions& actions) {
  constexpr std::array kNames{"prepare", "open", "run",  "announce", "fail",
                              "answer",  "rest", "note", "unload",   "forget"};
  std::vector<std::string> words;
  for (const auto& action : actions) {
    words.push_back(cat(kNames.at(action.kind), action.call > 0 ? cat(" ", action.call) : ""));
  }
  return join(words, ", ");
}

ThreadState opening(bool has_history = true) {
  ThreadState state(has_history);
  BOOST_TEST(spelt(state.on_call(1)) == "prepare");
  BOOST_TEST(spelt(state.on_prepared({})) == "open 1");
  return state;
}

ThreadState running(bool has_history = true) {
  ThreadState state = opening(has_history);
  BOOST_TEST(spelt(state.on_opened()) == "run 1");
  return state;
}

ThreadState idle() {
  ThreadState state = running();
  BOOST_TEST(spelt(state.on_call_over(1, kAnswered)) == "answer 1, rest");
  return state;
}

BOOST_AUTO_TEST_SUITE(thread_state)

BOOST_AUTO_TEST_CASE(calls_run_in_order_and_each_lines_up_for_a_slot) {
  auto state = running();
  BOOST_TEST(spelt(state.on_call(2)) == "announce 2");
  BOOST_TEST(spelt(state.on_call_over(1, kAnswered)) == "answer 1, rest, prepare");
  BOOST_TEST(spelt(state.on_prepared(Obstacle::kSlot)) == "");
  BOOST_TEST(spelt(state.on_retry()) == "prepare");
  BOOST_TEST(spelt(state.on_prepared({})) == "run 2");
}

BOOST_AUTO_TEST_CASE(a_stopped_call_is_answered_only_after_the_unload_that_ends_its_commands) {
  auto state = running();
  state.on_call(2);
  BOOST_TEST(spelt(state.on_call_over(1, kStopped)) == "unload");
  BOOST_TEST(spelt(state.on_retry()) == "");
  BOOST_TEST(spelt(state.on_unloaded()) == "forget, answer 1, prepare");
}

BOOST_AUTO_TEST_CASE(codex_ignores_new_settings_on_a_loaded_thread_so_it_is_loaded_anew) {
  auto state = idle();
  state.on_call(2);
  BOOST_TEST(spelt(state.on_prepared(Obstacle::kSettings)) == "unload");
  BOOST_TEST(spelt(state.on_unloaded()) == "forget, prepare");
  BOOST_TEST(spelt(state.on_prepared({})) == "open 2");
}

BOOST_AUTO_TEST_CASE(a_thread_that_has_had_no_turn_cannot_be_resumed_so_it_is_not_kept) {
  auto cancelled = opening(false);
  BOOST_TEST(spelt(cancelled.on_call_over(1, {})) == "answer 1");
  BOOST_TEST(spelt(cancelled.on_opened()) == "unload");
  auto refused = running(false);
  BOOST_TEST(spelt(refused.on_call_over(1, {})) == "answer 1, unload");
  BOOST_TEST(!refused.has_history());
}

BOOST_AUTO_TEST_CASE(a_thread_that_failed_its_checks_may_be_loaded_all_the_same) {
  BOOST_TEST(spelt(opening().on_open_failed(kLost, true)) == "fail 1, unload");
  BOOST_TEST(spelt(opening(false).on_open_failed(kLost, false)) == "fail 1, forget, rest");
}

BOOST_AUTO_TEST_CASE(a_thread_that_started_on_an_outdated_config_is_dropped_and_starts_anew) {
  auto state = opening(false);
  BOOST_TEST(spelt(state.on_open_outdated(true)) == "unload");
  BOOST_TEST(spelt(state.on_unloaded()) == "forget, prepare");
  BOOST_TEST(spelt(state.on_prepared({})) == "open 1");
  BOOST_TEST(spelt(state.on_open_outdated(false)) == "forget, prepare");

  auto cancelled = opening(false);
  cancelled.on_call_over(1, {});
  BOOST_TEST(spelt(cancelled.on_open_outdated(false)) == "forget, rest");
}

BOOST_AUTO_TEST_CASE(a_call_that_loses_its_server_while_opening_gets_one_more_try) {
  auto state = opening();
  BOOST_TEST(spelt(state.on_server_exit(kLost)) == "forget, prepare");
  state.on_prepared({});
  BOOST_TEST(spelt(state.on_server_exit(kLost)) == "fail 1, forget, rest");
}

BOOST_AUTO_TEST_CASE(a_turn_is_never_run_twice_but_the_calls_behind_it_go_on) {
  auto state = running();
  state.on_call(2);
  BOOST_TEST(spelt(state.on_server_exit(kLost)) == "fail 1, forget, prepare");
  BOOST_TEST(spelt(state.on_call_over(1, kStopped)) == "answer 1");
  BOOST_TEST(spelt(state.on_prepared({})) == "open 2");
}

BOOST_AUTO_TEST_CASE(a_wait_for_another_process_outlasts_a_server_that_exits_or_cannot_start) {
  ThreadState state(true);
  state.on_call(1);
  state.on_prepared(Obstacle::kLock);
  BOOST_TEST(spelt(state.on_server_missing(kLost)) == "");
  BOOST_TEST(spelt(state.on_server_exit(kLost)) == "prepare");
  state.on_prepared(Obstacle::kServer);
  BOOST_TEST(spelt(state.on_server_missing(kLost)) == "fail 1, rest, forget");
}

BOOST_AUTO_TEST_CASE(another_process_gets_the_thread_between_turns_and_before_our_next_call) {
  auto state = running();
  state.on_call(2);
  BOOST_TEST(spelt(state.on_wanted_elsewhere()) == "");
  BOOST_TEST(spelt(state.on_call_over(1, {.reached_codex = true, .wanted_elsewhere = true})) ==
             "answer 1, note, unload");
  BOOST_TEST(spelt(idle().on_wanted_elsewhere()) == "note, unload");
}

BOOST_AUTO_TEST_CASE(codex_may_close_a_thread_by_itself) {
  BOOST_TEST(spelt(running().on_closed()) == "fail 1");
  BOOST_TEST(spelt(idle().on_closed()) == "unload");
  BOOST_TEST(spelt(opening().on_closed()) == "");
}

/// Plays the session's part, and checks what must hold after any inputs.
struct Model {
  enum class Life { kWaiting, kRan, kOver, kAnswered };

  void apply(const ThreadState::Actions& actions) {
    std::deque<Action> todo(actions.begin(), actions.end());
    for (; !todo.empty(); todo.pop_front()) {
      for (const auto& more : carry_out(todo.front())) todo.push_back(more);
    }
  }

  ThreadState::Actions carry_out(const Action& action) {
    switch (action.kind) {
      case Action::kPrepare:
        return state.on_prepared(obstacle == Obstacle::kSettings && !loaded ? std::nullopt
                                                                            : obstacle);
      case Action::kOpen:
        require(!std::exchange(loaded, true), "opened twice");
        return {};
      case Action::kRun:
        require(loaded && std::exchange(last_run, action.call) < action.call, "ran out of order");
        require(std::exchange(calls.at(action.call), Life::kRan) == Life::kWaiting, "ran too late");
        return {};
      case Action::kFail:
        return end(action.call, true);
      case Action::kAnswer:
        require(std::exchange(calls.at(action.call), Life::kAnswered) == Life::kOver,
                "answered twice, or early");
        return {};
      case Action::kLeaveNote:
      case Action::kUnload:
        require(loaded, "not loaded");
        return {};
      case Action::kForget:
        loaded = false;
        return {};
      default:
        return {};
    }
  }

  ThreadState::Actions end(ThreadState::CallId call, bool must_unload) {
    if (!calls.contains(call) || calls[call] >= Life::kOver) return {};
    const bool ran = std::exchange(calls[call], Life::kOver) == Life::kRan;
    return state.on_call_over(call, {ran, ran && must_unload});
  }

  ThreadState::Actions arrive() {
    const auto call = calls.size() + 1;
    calls[call] = Life::kWaiting;
    return state.on_call(call);
  }

  ThreadState::Actions block(std::optional<Obstacle> by) {
    obstacle = by;
    return state.on_retry();
  }

  /// With Codex doing its part from here on, every call must be answered and the thread must go.
  void finish() {
    for (int step = 0; step < 40 && (state.phase() != Phase::kUnloaded || state.has_queue());
         ++step) {
      apply(block({}));
      apply(state.on_opened());
      apply(end(state.running_call().value_or(0), false));
      apply(state.on_expired());
      apply(state.on_unloaded());
    }
    require(!loaded, "still loaded");
    for (const auto& call : calls) require(call.second == Life::kAnswered, "never answered");
  }

  void require(bool holds, const char* fault) const {
    if (!holds) BOOST_FAIL(fault << " after the inputs " << history);
  }

  ThreadState state;
  std::map<ThreadState::CallId, Life> calls;
  std::optional<Obstacle> obstacle;
  ThreadState::CallId last_run = 0;
  bool loaded = false;
  std::string history;
};

using Input = ThreadState::Actions (*)(Model&);

const std::vector<Input> kInputs{
    [](Model& m) { return m.arrive(); },
    [](Model& m) { return m.state.on_opened(); },
    [](Model& m) { return m.state.on_open_failed(kLost, m.state.has_history()); },
    [](Model& m) { return m.end(m.state.running_call().value_or(0), false); },
    [](Model& m) { return m.end(1, true); },
    [](Model& m) { return m.end(2, true); },
    [](Model& m) { return m.block(m.obstacle ? std::nullopt : std::optional(Obstacle::kServer)); },
    [](Model& m) { return m.block(Obstacle::kSettings); },
    [](Model& m) { return m.state.on_expired(); },
    [](Model& m) { return m.state.on_wanted_elsewhere(); },
    [](Model& m) { return m.state.on_closed(); },
    [](Model& m) { return m.state.on_unloaded(); },
    [](Model& m) { return m.state.on_server_exit(kLost); },
    [](Model& m) { return m.state.on_server_missing(kLost); },
    [](Model& m) { return m.state.on_shut_down(kLost); }};

std::size_t explore(const Model& model, int depth) {
  Model(model).finish();
  std::size_t orders = 1;
  for (std::size_t input = 0; depth > 0 && input < kInputs.size(); ++input) {
    Model next = model;
    next.history += cat(input, " ");
    const auto actions = kInputs[input](next);
    // An input that the state ignores leads to no new order.
    if (actions.empty() && next.state.phase() == model.state.phase() &&
        next.obstacle == model.obstacle)
      continue;
    next.apply(actions);
    orders += explore(next, depth - 1);
  }
  return orders;
}

BOOST_AUTO_TEST_CASE(
    in_every_order_of_six_inputs_each_call_runs_at_most_once_and_is_answered_once) {
  for (const bool has_history : {false, true}) {
    BOOST_TEST(explore({ThreadState(has_history)}, 6) > 10'000U);
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace shim::codex
