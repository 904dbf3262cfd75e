#include <boost/test/unit_test.hpp>

#include "support/manual_clock.h"

namespace shim {

BOOST_AUTO_TEST_SUITE(scheduler)

BOOST_AUTO_TEST_CASE(timers_run_in_order_unless_dropped) {
  test::ManualClock clock;
  std::string order;
  const Timer late = clock.after(2s, [&] { order += "late "; });
  Timer dropped = clock.after(1s, [&] { order += "dropped "; });
  const Timer early = clock.after(1s, [&] { order += "early "; });
  dropped = {};
  clock.advance(1s);
  BOOST_TEST(late.pending());
  BOOST_TEST(!early.pending());
  clock.advance(1s);
  BOOST_TEST(order == "early late ");
}

BOOST_AUTO_TEST_CASE(an_action_may_replace_its_own_timer) {
  test::ManualClock clock;
  int runs = 0;
  Timer timer;
  std::function<void()> tick = [&] {
    ++runs;
    timer = clock.after(1s, tick);
  };
  tick();
  clock.advance(3s);
  BOOST_TEST(runs == 4);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace shim
