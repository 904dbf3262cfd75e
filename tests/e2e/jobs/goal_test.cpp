#include <algorithm>
#include <csignal>

#include "fixture.h"
#include "support/homes.h"
#include "support/scenario.h"

namespace shim::test {

using namespace script;

BOOST_FIXTURE_TEST_SUITE(goals, Jobs)

BOOST_AUTO_TEST_CASE(a_goal_takes_three_turns_and_a_rework_keeps_its_settings) {
  const auto work = project / "work";
  write_file(work / "notes.md", "Notes.\n");
  respond({{Say{"First step."}},
           {Patch{"*** Add File: new.txt\n+one"}},
           {Say{"Second step."}},
           {settle_goal("complete")},
           {Say{std::string(kReport)}}});
  serve();
  const auto id = implement({{"cwd", "work"},
                             {"model", "other-model"},
                             {"reasoning_effort", "Low"},
                             {"token_budget", 5000},
                             {"context_files", json::array{"notes.md", "absent.md"}}});
  const auto first = result(id, "done");
  BOOST_TEST(at(first, "/turns") == 3);
  BOOST_TEST(at(first, "/goal/status") == "complete");
  BOOST_TEST(at(first, "/goal/token_budget") == 5000);
  BOOST_TEST(at(first, "/usage/total_tokens") == 75);
  BOOST_TEST(at(first, "/error").is_null());
  BOOST_TEST(first.field("ended_at") > first.field("started_at"));
  BOOST_TEST(first.field("final_message") == kReport);
  BOOST_TEST(at(first, "/handoff/valid") == true);
  BOOST_TEST(at(first, "/handoff/sections/Validation") == "ran it");
  BOOST_TEST(join(first.list("changed_files"), " ") == (work / "new.txt").string());
  BOOST_TEST(has(first.list("transcript_tail"), "turn 2\nchanged: "));
  BOOST_TEST(has(first.list("warnings"), "absent.md does not exist"));
  BOOST_TEST(must(parse_json(first.text())) == first.structured);
  BOOST_TEST(file_text(work / "new.txt") == "one\n");
  BOOST_TEST(model.requests.size() == 5U);
  BOOST_TEST(last_request().effort == "low");
  for (const auto* part : {"Add new.txt", "Touch nothing else", "new.txt exists", "notes.md"}) {
    BOOST_TEST(has(model.requests.front().user_messages.front(), part));
  }
  BOOST_TEST(sent("thread/start").at(0).at("approvalPolicy") == "never");

  // At once, while the first worker may still be on its way out.
  configure("sandbox_mode = \"danger-full-access\"");
  respond({{Run{cat("echo two > new.txt; echo out > ", (outside / "x").string())}},
           {settle_goal("complete")},
           {Say{"Fixed."}}});
  const auto again = rework({{"job_id", id},
                             {"failed_conditions", json::array{"It says two"}},
                             {"reasoning_effort", "high"}});
  BOOST_TEST(again != id);
  const auto second = result(again, "done");
  BOOST_TEST(second.field("thread_id") == first.field("thread_id"));
  BOOST_TEST(at(second, "/turns") == 1);
  BOOST_TEST(at(second, "/usage/total_tokens") == 45);
  BOOST_TEST(at(second, "/goal/token_budget").is_null());
  BOOST_TEST(at(second, "/goal/tokens_used").as_int64() <= 45);
  BOOST_TEST(at(second, "/handoff/missing").as_array().size() == 4U);
  BOOST_TEST(file_text(work / "new.txt") == "two\n");
  BOOST_TEST(file_text(outside / "x") == "(absent)");
  BOOST_TEST(last_request().model == "other-model");
  BOOST_TEST(last_request().effort == "high");
  BOOST_TEST(has(last_request().user_messages, "The name is wrong"));
  BOOST_TEST(has(last_request().user_messages, "It says two"));

  const auto narrower = rework({{"job_id", again}, {"sandbox", "read-only"}});
  BOOST_TEST(has(result(narrower, "error").field("error"), "keeps its own"));

  // The thread is an ordinary one afterwards.
  respond({{Say{"Hello."}}});
  BOOST_TEST(reply(first.field("thread_id"), "Hello?").text() == "Hello.");
}

BOOST_AUTO_TEST_CASE(blocked_and_out_of_budget_are_incomplete_and_a_failed_turn_is_an_error) {
  respond({{settle_goal("blocked")}, {Say{"I need a key."}}});
  serve();
  const auto id = implement();
  const auto blocked = result(id, "incomplete");
  BOOST_TEST(has(blocked.field("error"), "blocked"));
  BOOST_TEST(blocked.field("final_message") == "I need a key.");

  respond({{Say{"Working."}, Usage{200, 100}}, {Say{"Wrapping up."}}});
  const auto spent = result(rework({{"job_id", id}, {"token_budget", 100}}), "incomplete");
  BOOST_TEST(at(spent, "/goal/status") == "budgetLimited");
  BOOST_TEST(has(spent.field("error"), " of 100 used"));

  respond({{settle_goal("complete")}, {Fail{"the model broke"}}});
  const auto failed = result(rework({{"thread_id", blocked.field("thread_id")}}), "error");
  BOOST_TEST(has(failed.field("error"), "the model broke"));
  BOOST_TEST(failed.field("error_code") == "model_error");
}

BOOST_AUTO_TEST_CASE(a_goal_that_never_ends_times_out) {
  keep_working(50ms);
  serve();
  const auto ended = result(implement({{"timeout_sec", 2}}), "timeout");
  BOOST_TEST(ended.field("error") == "The job timed out after 2 s.");
  BOOST_TEST(running("app-server").empty());
}

BOOST_AUTO_TEST_CASE(with_goals_disabled_a_job_runs_one_turn_and_says_so) {
  const auto check = [this](const std::string& id) {
    const auto ended = result(id, "done");
    BOOST_TEST(at(ended, "/turns") == 1);
    BOOST_TEST(at(ended, "/goal").is_null());
    BOOST_TEST(has(ended.list("warnings"), "Goals are disabled"));
    BOOST_TEST(has(ended.field("final_message"), "new.txt exists"));
  };
  serve({"--disable", "goals"});
  check(implement());
  configure("features.goals = false");
  serve();
  check(implement());
  BOOST_TEST(sent("thread/goal/set").empty());
}

BOOST_AUTO_TEST_CASE(an_overlong_contract_is_sent_whole_and_its_objective_fits) {
  json::array conditions;
  for (int i = 0; i < 100; ++i)
    conditions.emplace_back(cat("check ", i, std::string(90, '.'), "é"));
  respond({{settle_goal("complete")}, {Say{"Done."}}});
  serve();
  const auto ended = result(implement({{"success_conditions", conditions}}), "done");
  BOOST_TEST(has(ended.list("warnings"), "of the 100 conditions"));
  BOOST_TEST(has(last_request().user_messages.front(), "100. check 99"));
}

BOOST_AUTO_TEST_CASE(a_thread_with_no_record_is_reworked_where_the_caller_says) {
  serve();
  const auto thread = result(start_turn("Hello"), "done").field("thread_id");
  std::filesystem::remove_all(home.codex_home / "mcp-shim" / "threads");
  const auto write = [this] {
    respond({{Run{"echo x > made"}}, {settle_goal("complete")}, {Say{"Done."}}});
  };
  write();
  BOOST_TEST(has(result(rework({{"thread_id", thread}}), "done").list("warnings"), "read-only"));
  BOOST_TEST(file_text(project / "made") == "(absent)");
  write();
  result(rework({{"thread_id", thread}, {"cwd", outside.string()}, {"skip_git_check", true}}),
         "done");
  BOOST_TEST(file_text(outside / "made") == "x\n");

  // Only Codex knows where this thread works.
  respond({{Say{"Hello."}}});
  const auto other = result(start_turn("Hello"), "done").field("thread_id");
  std::filesystem::remove_all(home.codex_home / "mcp-shim" / "threads" / (other + ".json"));
  write();
  const auto id = rework({{"thread_id", other}, {"sandbox", "workspace-write"}});
  BOOST_TEST(at(result(id, "done"), "/lines_added") == 1);
  ask("codex_changes", {{"job_id", id}, {"action", "undo"}});
  BOOST_TEST(file_text(project / "made") == "(absent)");

  const auto unknown = rework({{"thread_id", "00000000-0000-7000-8000-000000000000"}});
  BOOST_TEST(result(unknown, "error").field("error_code") == "thread_not_found");
}

BOOST_AUTO_TEST_CASE(a_result_has_the_jobs_images_and_its_half_written_answer) {
  use_chatgpt(*this);
  const bool draws = codex_release() != "0.154.0";
  const auto stuck = hold();
  const Script half{Say{.text = "Half of it", .unfinished = true}, stuck};
  draws ? respond({{generate_image("a cat")}, half}) : respond({half});
  serve();
  const auto id = start_turn("Draw");
  await(stuck);
  const auto is_half = [](const json::value& message) {
    return contains(to_json(message), "Half of it");
  };
  BOOST_REQUIRE(eventually([&] { return std::ranges::any_of(wires().at(0).received, is_half); }));
  ask("codex_cancel", {{"job_id", id}});
  const auto ended = result(id, "cancelled");
  BOOST_TEST(ended.field("final_message") == "Half of it");
  if (draws) BOOST_TEST(file_text(ended.list("images").at(0)).starts_with("\x89PNG"));
}

BOOST_AUTO_TEST_CASE(a_plain_turn_keeps_to_its_budget) {
  const auto never = hold();
  respond({{Usage{200, 100}, Run{"true"}}, {Say{"Going on.", "commentary"}, never}});
  serve();
  const auto ended = result(start_turn("Work", {{"token_budget", 100}}), "incomplete");
  BOOST_TEST(has(ended.field("error"), "300 of 100 used"));
  BOOST_TEST(at(ended, "/error_code").is_null());
  BOOST_TEST(at(ended, "/handoff/valid").is_null());
  BOOST_TEST(at(ended, "/handoff/missing") == json::array());

  respond({{Usage{200, 100}, Run{"true"}}, {Think{"So."}, Say{"The answer."}}});
  const auto answered = result(start_turn("Work", {{"token_budget", 100}}), "done");
  BOOST_TEST(answered.field("final_message") == "The answer.");
}

BOOST_AUTO_TEST_CASE(a_goal_that_will_not_wrap_up_is_stopped_past_its_budget) {
  model.otherwise([](const ModelRequest&) { return Script{Usage{200, 100}, Run{"true"}}; });
  serve();
  BOOST_TEST(
      has(result(implement({{"token_budget", 100}}), "incomplete").field("error"), "budget"));
  BOOST_TEST(model.requests.size() < 10U);
}

BOOST_AUTO_TEST_CASE(the_wrap_up_counts_responses_and_a_goal_that_is_met_may_finish) {
  Script batch(6, Say{"Checking.", "commentary"});
  batch.emplace_back(Run{"true"});
  respond({{Usage{200, 100}, Run{"true"}}, batch, {Say{"The report."}}});
  serve();
  BOOST_TEST(result(implement({{"token_budget", 100}}), "incomplete").field("final_message") ==
             "The report.");

  std::deque<Script> responses(7, {Usage{200, 100}, Run{"true"}});
  responses.push_front({settle_goal("complete")});
  responses.push_back({Say{"The report."}});
  respond(responses);
  BOOST_TEST(result(implement({{"token_budget", 100}}), "done").field("final_message") ==
             "The report.");
}

BOOST_AUTO_TEST_CASE(a_remark_after_the_report_leaves_the_hand_off) {
  respond({{Say{std::string(kReport)}}, {settle_goal("complete")}, {Say{"Marked."}}});
  serve();
  const auto ended = result(implement(), "done");
  BOOST_TEST(ended.field("final_message") == "Marked.");
  BOOST_TEST(at(ended, "/handoff/sections/Validation") == "ran it");
}

BOOST_AUTO_TEST_CASE(a_job_is_not_done_on_its_own_word_alone) {
  serve();
  respond(
      {{settle_goal("complete")}, {Say{"## Success Conditions\n1. NOT MET: there is no new.txt"}}});
  BOOST_TEST(has(result(implement(), "incomplete").field("error"), "there is no new.txt"));
  respond({{settle_goal("complete")}, {Say{"I stopped. The condition is NOT MET."}}});
  result(implement(), "incomplete");

  respond({{Say{std::string(kReport)}},
           {Run{"rm README"}},
           {settle_goal("complete")},
           {Say{"Marked."}}});
  const auto outdated = result(implement(), "done");
  BOOST_TEST(at(outdated, "/handoff/valid") == false);
  BOOST_TEST(at(outdated, "/handoff/outdated") == true);

  model.otherwise([](const ModelRequest&) { return Script{Say{"I will get to it."}}; });
  const auto idle = result(implement(), "incomplete");
  BOOST_TEST(has(idle.field("error"), "no progress for 5 turns"));
  BOOST_TEST(idle.field("error_code") == "no_progress");
  BOOST_TEST(at(idle, "/turns").as_int64() < 10);
}

BOOST_AUTO_TEST_CASE(a_job_is_resumed_with_its_contract_and_guidance_however_it_ended) {
  const auto resume = [this](const std::string& id, json::object more = {}) {
    more["job_id"] = id;
    return ask("codex_rework", std::move(more)).field("job_id");
  };
  const auto busy = hold();
  respond({{busy, Say{"Begun."}}, {HttpError{429, "The limit is reached", "usage_limit_reached"}}});
  serve();
  const auto limited = implement();
  await(busy);
  const auto queued = implement({{"goal", "Add other.txt"}, {"model", "queued-model"}});
  ask("codex_steer", {{"job_id", limited}, {"prompt", "Use tabs"}});
  ask("codex_steer", {{"job_id", queued}, {"prompt", "Use spaces"}});
  ::kill(static_cast<pid_t>(running(queued).at(0).pid), SIGKILL);
  busy.release();
  const auto stopped = result(limited, "error");
  BOOST_TEST(stopped.field("error_code") == "usage_limit");

  respond({{settle_goal("complete")}, {Say{"Done."}}});
  const auto done = result(resume(limited, {{"model", "other-model"}}), "done");
  BOOST_TEST(done.field("thread_id") == stopped.field("thread_id"));
  BOOST_TEST(done.field("title") == "Add new.txt");
  BOOST_TEST(last_request().model == "other-model");
  const auto& told = last_request().user_messages;
  const auto again = std::ranges::find_if(
      told, [](auto& text) { return contains(text, "ended before it was done"); });
  BOOST_REQUIRE(again != told.end());
  for (const auto* part : {"Touch nothing else", "new.txt exists", "Use tabs", "cannot commit"}) {
    BOOST_TEST(has(*again, part));
  }
  BOOST_TEST(!contains(join(told, " "), "review found"));
  BOOST_TEST(has(refusal("codex_rework", {{"job_id", done.field("job_id")}}), "the job is done"));

  respond({{settle_goal("complete")}, {Say{"Done."}}});
  BOOST_TEST(result(resume(queued), "done").field("model") == "queued-model");
  BOOST_TEST(has(last_request().user_messages, "Add other.txt"));
  BOOST_TEST(has(last_request().user_messages, "Use spaces"));
}

BOOST_AUTO_TEST_CASE(a_sub_agent_counts_and_ends_with_its_job_however_that_ends) {
  serve();
  model.on("child", {Usage{1000, 0}, Run{"true"}, Run{std::string(kForker)}});
  for (const std::string end : {"done", "cancelled"}) {
    const auto parent = hold();
    model.on(end, {spawn_agent("child"), parent, Say{"Delegated."}});
    const auto id = start_turn(end, {{"sandbox", "danger-full-access"}});
    await_command("timeout 999 sleep");
    end == "done" ? parent.release() : void(ask("codex_cancel", {{"job_id", id}}));
    const auto ended = result(id, end);
    BOOST_TEST(running(kSleeper).empty());
    BOOST_TEST(at(ended, "/usage/total_tokens").as_int64() > 1000);
    BOOST_TEST(contains(join(ended.list("warnings"), ""), "sub-agent") == (end == "done"));
  }
}

BOOST_AUTO_TEST_CASE(a_rework_of_a_read_only_thread_says_that_it_can_change_nothing) {
  serve();
  const auto thread = codex({{"prompt", "look"}, {"sandbox", "read-only"}}).thread_id();
  respond({{settle_goal("complete")}, {script::Say{std::string(kReport)}}});
  BOOST_TEST(
      has(result(rework({{"thread_id", thread}}), "done").list("warnings"), "can change no file"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace shim::test
