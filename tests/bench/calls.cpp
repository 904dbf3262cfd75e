#include "bench/footprint.h"
#include "bench/subject.h"

namespace shim::bench {
namespace {

/// The processor time that our own process takes for `action`, in microseconds, over `count`.
Series our_cpu(Subject& us, const std::function<void(Subject&)>& action, double count = 1) {
  return {us.name, [&us, action, count] {
            const double before = cpu_microseconds(us.pid());
            action(us);
            return (cpu_microseconds(us.pid()) - before) / count;
          }};
}

}  // namespace

BOOST_AUTO_TEST_CASE(calls) {
  Rivals rivals;
  const auto& all = rivals.all;
  compare({"New thread", "ms", kNearBare}, 60, rivals.timing(new_thread));
  compare({"Reply", "ms", kNearBare}, 60,
          {replies(*all[0]), replies(*all[1]), replies(*all[2]), replies(*all[3])});
  compare({"Our processor time a call", "µs"}, 20, {our_cpu(*all[0], new_thread)});
  const auto elsewhere = [](Subject& subject) {
    const auto& project = subject.place.project;
    subject.cwd = subject.cwd == project ? project / "other" : project;
    std::filesystem::create_directories(subject.cwd);
    new_thread(subject);
  };
  compare({"New thread, in another directory than the last", "ms", kNearBare}, 40,
          rivals.timing(elsewhere));
  for (const auto& subject : all) subject->sandbox = "workspace-write";
  compare({"New writable thread, project not trusted", "ms", kNearBare}, 40,
          rivals.timing(new_thread));
}

BOOST_AUTO_TEST_CASE(calls_at_once) {
  for (const int count : {1, 8, 64}) {
    Rivals rivals;
    compare({cat("New threads, ", count, " at once"), "ms", kNearBare}, count == 64 ? 5 : 15,
            rivals.timing([count](Subject& subject) { subject.ask("Hello.", {}, count); }, 3));
  }
}

BOOST_AUTO_TEST_CASE(long_thread) {
  Rivals rivals;
  std::map<const Subject*, std::string> ids;
  for (const auto& subject : rivals.all) {
    for (int turn = 0; turn < 150; ++turn) {
      ids[subject.get()] = subject->ask(std::string(1000, 'a'), ids[subject.get()]).thread_id;
    }
  }
  const auto reply = [&](Subject& subject) { subject.ask("Again.", ids[&subject]); };
  compare({"Reply on a 150-turn thread", "ms", kNearBare}, 30, rivals.timing(reply));

  const auto after_restart = [&](Subject& subject) {
    return Series{subject.name, [&] {
                    subject.quit();
                    subject.launch();
                    new_thread(subject);
                    return milliseconds([&] { reply(subject); });
                  }};
  };
  compare(
      {"The same, not loaded", "ms", kNearBare}, 40,
      {after_restart(*rivals.all[0]), after_restart(*rivals.all[1]), rivals.all[3]->timing(reply)});
}

BOOST_AUTO_TEST_CASE(sizes) {
  const std::map<std::size_t, std::string> names{{100, "100 B"},
                                                 {1000, "1 KB"},
                                                 {100'000, "100 KB"},
                                                 {1'000'000, "1 MB"},
                                                 {10'000'000, "10 MB"}};
  const auto measure = [&](std::string_view what, std::size_t size, const std::string& prompt) {
    Rivals rivals;
    for (const auto& subject : rivals.all)
      subject->place.model.on("Long", {script::Say{std::string(size, 'a')}});
    const std::string title = cat(what, " of ", names.at(size));
    compare(
        {title, "ms", kNearBare}, size > 1'000'000 ? 3 : 41,
        rivals.timing([&](Subject& subject) { subject.ask(prompt); }, size > 1'000'000 ? 1 : 3));
    compare({cat(title, ", our peak memory"), "MiB"}, 1,
            {{"ours", [&] { return peak_mebibytes(rivals.all[0]->pid()); }}});
  };
  for (const std::size_t size : {100U, 100'000U, 1'000'000U})
    measure("Prompt", size, std::string(size, 'p'));
  for (const std::size_t size : {1000U, 1'000'000U, 10'000'000U}) measure("Answer", size, "Long");
}

BOOST_AUTO_TEST_CASE(long_answer) {
  constexpr std::size_t kSize = 10'000'000;
  // Line ends and quotes are escaped on the wire, which makes the parser keep one more copy.
  std::string answer;
  while (answer.size() < kSize) answer += cat(std::string(77, 'a'), "\"\"\n");
  const auto us = ours();
  us->place.model.on("Long", {script::Say{answer}});
  us->launch();
  us->ask("Long");
  compare({"Our peak memory for an answer of 10 MB", "MiB", 5}, 1,
          {{"ours", [&] { return peak_mebibytes(us->pid()); }},
           {"its size", [] { return static_cast<double>(kSize) / (1U << 20U); }}});
}

BOOST_AUTO_TEST_CASE(deltas) {
  constexpr std::size_t kDeltas = 20'000;
  Rivals rivals;
  Subject& quiet = *rivals.all.emplace_back(ours({"--no-events"}));
  quiet.launch();
  new_thread(quiet);
  for (const auto& subject : rivals.all) {
    subject->place.model.on("Stream", {script::Say{std::string(5 * kDeltas, 'a'), "", kDeltas}});
  }
  const auto stream = [](Subject& subject) { subject.ask("Stream"); };
  compare({"Answer in 20,000 deltas, with events", "ms", 1.15}, 9, rivals.timing(stream, 1));
  compare({"The same, with `--no-events`", "ms", 1.0}, 9,
          {quiet.timing(stream), rivals.all[1]->timing(stream)});
  compare({"Our processor time an event", "µs"}, 3, {our_cpu(*rivals.all[0], stream, kDeltas)});
}

BOOST_AUTO_TEST_CASE(review_toolset) {
  const auto review =
      ours({"--tools=review"}, "review", {"codex_ask", "codex_followup", "thread_id", "answer"});
  const auto plain = ours({}, "legacy tools");
  const auto command = exec();
  for (auto* subject : {review.get(), plain.get(), command.get()}) {
    subject->launch();
    new_thread(*subject);
  }
  compare({"`codex_ask`", "ms", kNearBare}, 60,
          {review->timing(new_thread), plain->timing(new_thread), command->timing(new_thread)});
  compare({"`codex_followup`", "ms", kNearBare}, 60,
          {replies(*review), replies(*plain), replies(*command)});
  const auto app_server = bare();
  app_server->launch();
  for (auto* subject : {review.get(), app_server.get(), command.get()}) {
    subject->reviewing = true;
    new_thread(*subject);
  }
  compare(
      {"`codex_review`", "ms", kNearBare}, 60,
      {review->timing(new_thread), app_server->timing(new_thread), command->timing(new_thread)});
}

}  // namespace shim::bench
