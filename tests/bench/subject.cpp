#include "bench/subject.h"

namespace shim::bench {

Subject::Subject(std::string label) : name(std::move(label)) {
  place.make_repository();
  place.model.recording = false;
  place.model.otherwise(
      [](const auto& /*request*/) { return script::Script{script::Say{"Done."}}; });
}

Answer Subject::ask(const std::string& prompt, const std::string& thread_id, int count) {
  std::vector<Result<Answer>> answers;
  for (int i = 0; i < count; ++i) {
    begin(prompt, thread_id, [&](Result<Answer> answer) { answers.push_back(std::move(answer)); });
  }
  BOOST_REQUIRE(place.loop.run_until([&] { return std::ssize(answers) == count; }, 5min));
  for (const auto& answer : answers) {
    if (!answer || answer->text.empty())
      BOOST_FAIL(name << ": " << (answer ? "no answer" : answer.error().message));
  }
  return std::move(*answers.front());
}

Series Subject::timing(std::function<void(Subject&)> action, int most_rounds) {
  return {name, [this, action = std::move(action)] { return milliseconds([&] { action(*this); }); },
          most_rounds};
}

Rivals::Rivals(std::vector<std::string> our_flags) {
  all.push_back(ours(std::move(our_flags)));
  all.push_back(bare());
  all.push_back(legacy());
  for (const auto& subject : all) {
    subject->launch();
    subject->ask("Warm up.");
  }
}

std::vector<Series> Rivals::timing(const std::function<void(Subject&)>& action, int legacy_rounds) {
  return {all[0]->timing(action), all[1]->timing(action), all[2]->timing(action, legacy_rounds)};
}

}  // namespace shim::bench
