// The plain calls again, in homes as people have them. Every subject has the same settings.

#include "support/homes.h"

#include "bench/subject.h"

namespace shim::bench {
namespace {

void compare_in(std::string_view home, const std::function<void(test::EndToEnd&)>& set_up) {
  const std::array subjects{ours(), bare(), exec()};
  subjects[2]->most_rounds = 2;
  for (const auto& subject : subjects) {
    set_up(subject->place);
    subject->launch();
    new_thread(*subject);
  }
  const auto row = [&](std::string_view what, const std::function<Series(Subject&)>& series) {
    compare({cat(what, ", ", home), "ms", kNearBare}, 31,
            {series(*subjects[0]), series(*subjects[1]), series(*subjects[2])});
  };
  row("New thread", [](Subject& subject) { return subject.timing(new_thread); });
  row("Reply", replies);
  for (const auto& subject : subjects) subject->quit();
  row("Launch to first answer", [](Subject& subject) { return cold(subject, new_thread); });
}

BOOST_AUTO_TEST_CASE(chatgpt_home) {
  compare_in("with a ChatGPT login", [](test::EndToEnd& place) { test::use_chatgpt(place); });
}

void customise(test::EndToEnd& place) {
  test::use_gateway(place);
  test::add_mcp_server(place);
  test::add_rule(place, {"git", "checkout"}, "allow");
  test::add_hook(place, "UserPromptSubmit", "true");
  test::write_file(place.outside / "key", "hidden");
  test::deny_read(place, place.outside / "key");
}

BOOST_AUTO_TEST_CASE(customised_home) {
  compare_in("in a customised home", customise);
  // That home's threads can write. With no repository, the server has no tree to compare.
  compare_in("in that home, outside a repository", [](test::EndToEnd& place) {
    customise(place);
    std::filesystem::remove_all(place.project / ".git");
  });
}

BOOST_AUTO_TEST_CASE(managed_home) {
  compare_in("with a business login and its policy", [](test::EndToEnd& place) {
    test::use_chatgpt(place, R"(allowed_sandbox_modes = ["read-only", "workspace-write"])");
  });
}

}  // namespace
}  // namespace shim::bench
