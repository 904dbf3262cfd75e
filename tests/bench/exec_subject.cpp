#include <list>

#include "bench/subject.h"

namespace shim::bench {
namespace {

/// Reads the events that `codex exec --json` has printed.
Answer answer_in(std::string_view events) {
  Answer answer;
  for (const auto line : split(trim(events), '\n')) {
    const json::value event = test::must(parse_json(line));
    if (const auto id = string_member(event, "thread_id")) answer.thread_id = *id;
    const auto* item = member(event, "item");
    if (item != nullptr && string_member(*item, "type") == "agent_message") {
      answer.text = item->at("text").as_string();
    }
  }
  return answer;
}

/// Each call is a process of its own, and ends when that exits.
class ExecSubject : public Subject {
public:
  ExecSubject() : Subject(std::string(kExec)) { most_rounds = 7; }

  void launch() override {}
  void quit() override {}
  std::int64_t pid() override { return 0; }

private:
  struct Run {
    std::unique_ptr<os::Child> child;
    std::string output;
    std::string errors;
  };

  void begin(const std::string& prompt, const std::string& thread_id, Done done) override {
    std::vector<std::string> flags{"exec", "--json", "--skip-git-repo-check"};
    if (thread_id.empty() && !sandbox.empty()) flags.insert(flags.end(), {"--sandbox", sandbox});
    if (reviewing) flags.emplace_back("review");
    if (!thread_id.empty()) flags.insert(flags.end(), {"resume", thread_id});
    flags.emplace_back("-");

    Run& run = runs_.emplace_back();
    run.child = test::must(os::start_child(
        place.loop,
        place.command({.flags = flags, .directory = cwd, .program = test::codex_program()}),
        {.on_output = [&run](std::string_view bytes) { run.output += bytes; },
         .on_error_output = [&run](std::string_view bytes) { run.errors += bytes; },
         .on_exit =
             [&run, done](os::ExitStatus status) {
               if (!status.success()) return done(Error{run.output + run.errors});
               done(answer_in(std::exchange(run.output, {})));
             }}));
    run.child->send(prompt);
    run.child->close_input();
  }

  std::list<Run> runs_;
};

}  // namespace

std::unique_ptr<Subject> exec() { return std::make_unique<ExecSubject>(); }

}  // namespace shim::bench
