#include "codex/call/change_watch.h"

#include "unit/git/project.h"

namespace shim::test {

BOOST_FIXTURE_TEST_CASE(a_comparison_ends_with_its_runner, Project) {
  std::weak_ptr<codex::ChangeWatch> left;
  {
    codex::ChangeWatch::Shared shared{&loop, state};
    const auto watch = std::make_shared<codex::ChangeWatch>(shared, root);
    left = watch;
    bool ready = false;
    watch->before_writing("thread", [&] { ready = true; });
    BOOST_TEST_REQUIRE(loop.run_until([&] { return ready; }, 60s));
    watch->finish("thread", [watch](const auto& /*changes*/) {});
  }
  BOOST_TEST(left.expired());
}

}  // namespace shim::test
