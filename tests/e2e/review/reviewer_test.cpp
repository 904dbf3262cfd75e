#include "reviewing.h"

namespace shim::test {
namespace {

using namespace script;

constexpr std::string_view kFindings = R"({
  "findings": [{"title": "Off by one", "body": "The loop runs once too often.",
                "confidence_score": 1, "priority": 1,
                "code_location": {"absolute_file_path": "/a.c", "line_range": {"start": 3, "end": 4}}}],
  "overall_correctness": "patch is incorrect", "overall_explanation": "One bug.",
  "overall_confidence_score": 1})";

BOOST_FIXTURE_TEST_SUITE(reviewer, Reviewing)

BOOST_AUTO_TEST_CASE(each_target_reaches_the_reviewer_and_another_process_continues_it) {
  serve();
  const std::string head(trim(git({"rev-parse", "HEAD"})));
  BOOST_TEST(has(review().field("error"), "nothing to review"));
  BOOST_TEST(review({{"base", "mian"}}).field("error_code") == "bad_arguments");
  const auto index = file_text(project / ".git/index");
  write_file(project / ".git/index", "damaged");
  BOOST_TEST(review().field("error_code") == "git_failed");
  write_file(project / ".git/index", index);
  BOOST_TEST(model.requests.empty());
  write_file(project / "a.c", "");
  const auto prose = review({{"base", "main"}});
  BOOST_TEST(has(answer_of(prose), "base branch 'main'"));
  BOOST_TEST(prose.structured.at("verdict").is_null());
  BOOST_TEST(prose.structured.at("findings").is_null());
  BOOST_TEST(has(prose.list("warnings"), "could not be read"));
  BOOST_TEST(has(answer_of(review({{"commit", head}})), head));
  BOOST_TEST(answer_of(review({{"instructions", "Mind the locks"}})) == "echo: Mind the locks");

  model.on("staged, unstaged", {Run{"git status"}, Say{std::string(kFindings)}});
  const auto found = review();
  BOOST_TEST(has(answer_of(found), "Off by one — /a.c:3-4"));
  BOOST_TEST(found.structured.at("activity").at("commands").as_int64() == 1);

  BOOST_TEST(answer_of(follow(found, "fixed?")) == "echo: fixed?");
  serve();
  BOOST_TEST(answer_of(follow(found, "now?")) == "echo: now?");
  BOOST_TEST(has(last_request().assistant_messages, "Off by one"));
}

BOOST_AUTO_TEST_CASE(further_rounds_and_follow_ups_know_the_target_and_what_came_before) {
  const auto commit = [&](const char* file) {
    write_file(project / file, "x");
    git({"add", "."});
    git({"commit", "--quiet", "--message=Work"});
    return std::string(trim(git({"rev-parse", "HEAD"})));
  };
  const auto told = [&] { return join(last_request().user_messages, "\n"); };
  const auto base = commit("base.c");
  git({"checkout", "--quiet", "-b", "topic"});
  const auto head = commit("a.c");
  serve();
  model.otherwise([](const auto& /*request*/) { return Script{Say{std::string(kFindings)}}; });
  const auto first =
      review({{"base", "main"}, {"instructions", "Mind the locks"}, {"model", kListedModel}});
  BOOST_TEST(has(told(), "Mind the locks"));
  BOOST_TEST(first.field("verdict") == "incorrect");
  BOOST_TEST(!has(first.list("warnings"), "could not be read"));
  BOOST_TEST(first.structured.at("findings") == must(parse_json(R"([{"title": "Off by one",
    "body": "The loop runs once too often.", "priority": 1, "confidence": 1.0, "file": "/a.c",
    "line_start": 3, "line_end": 4}])")));
  const json::value target{
      {"kind", "base"}, {"name", "main"}, {"commit", base}, {"merge_base", base}, {"head", head}};
  BOOST_TEST(first.structured.at("target") == target);

  const auto fixed = commit("fix.c");
  serve();
  model.otherwise([](const auto& /*request*/) {
    return Script{Say{R"({"findings": [{"title": "Nit", "body": "b", "priority": null}],
                          "overall_correctness": "patch is correct"})"}};
  });
  const auto again = [&](json::object more) {
    more["thread_id"] = first.field("thread_id");
    return server().call("codex_review", std::move(more));
  };
  const auto second = again({{"instructions", "I fixed the bound"}});
  BOOST_TEST(second.field("verdict") == "correct", second.text());
  BOOST_TEST(second.structured.at_pointer("/findings/0/priority").is_null());
  BOOST_TEST(second.structured.at_pointer("/target/head").as_string() == fixed);
  BOOST_TEST(last_request().model == kListedModel);
  BOOST_TEST(!again({{"cwd", project.string()}, {"base", "main"}}).is_error);
  for (const auto* part :
       {base.c_str(), "Mind the locks", "Off by one", "I fixed the bound", "Nit"}) {
    BOOST_TEST(has(told(), part));
  }
  BOOST_TEST(has(again({{"commit", "HEAD"}}).field("error"), "keeps its review's"));

  BOOST_TEST(!follow(first, "Why?").is_error);
  BOOST_TEST(has(told(), base));
  BOOST_TEST(has(told(), "Mind the locks"));
  BOOST_TEST(has(review({{"thread_id", ask("x").field("thread_id")}}).field("error"), "No review"));
  BOOST_TEST(has(server().call("codex_review", {}).field("error"), "`cwd` is required"));
}

BOOST_AUTO_TEST_CASE(model_and_effort_go_by_the_reviewers_own_model) {
  write_file(project / "a.c", "");
  configure(cat("model = '", kModelWithMaxEffort, "'\nreview_model = '", kListedModel, "'"));
  serve();
  BOOST_TEST(has(review({{"effort", "max"}}).field("error"), kListedModel));
  BOOST_TEST(!review({{"effort", "max"}, {"model", kModelWithMaxEffort}}).is_error);
  BOOST_TEST(last_request().model == kModelWithMaxEffort);
  BOOST_TEST(last_request().effort == "max");
}

BOOST_AUTO_TEST_CASE(a_review_that_fails_or_is_cancelled_leaves_a_usable_thread) {
  serve();
  model.on("break", {Fail{"the model broke"}});
  const auto failed = review({{"instructions", "break"}});
  BOOST_TEST(has(failed.field("error"), "the model broke"));
  BOOST_TEST(failed.field("answer") == "");
  BOOST_TEST(answer_of(follow(failed, "again")) == "echo: again");

  const Hold hold;
  model.on("linger", {Run{"sleep 987", "", {{"yield_time_ms", 250}}}, hold});
  const auto call =
      server().begin("codex_review", {{"cwd", project.string()}, {"instructions", "linger"}},
                     {{"progressToken", 1}});
  BOOST_REQUIRE(eventually([&] { return hold.arrivals() == 1; }));
  BOOST_REQUIRE(has(describe(processes()), "sleep 987"));
  server().cancel(call);
  BOOST_TEST(eventually([&] { return !contains(describe(processes()), "sleep 987"); }));
  const std::string thread(sent("review/start").back().at("threadId").as_string());
  BOOST_TEST(answer_of(follow(thread, "after")) == "echo: after");
  BOOST_TEST(!call.done());
  BOOST_TEST(!server().notified("notifications/progress").empty());
}

BOOST_AUTO_TEST_CASE(the_timeout_stops_a_turn_a_review_and_the_checks_before_them) {
  // This Codex never answers, so the call waits for the list of models.
  auto& stuck = start({.flags = {"--tools=review", "--codex-bin",
                                 write_script(outside / "mute", "cat >/dev/null")}});
  const json::object limited{{"cwd", project.string()}, {"timeout_sec", 10}};
  const auto with = [&](json::object arguments) {
    arguments.insert(limited.begin(), limited.end());
    return arguments;
  };
  const auto checking = stuck.begin("codex_ask", with({{"prompt", "x"}, {"effort", "low"}}));

  serve();
  BOOST_REQUIRE(!ask("warm up").is_error);
  model.on("slow", {Say{"so far"}, Hold()});
  const auto asked = server().begin("codex_ask", with({{"prompt", "slow"}}));
  const auto reviewed = server().begin("codex_review", with({{"instructions", "slow"}}));
  for (const auto& result : {server().await(asked), server().await(reviewed)}) {
    BOOST_TEST(result.field("error_code") == "timeout");
    BOOST_TEST(has(result.field("error"), "after 10 s"));
    BOOST_TEST(answer_of(follow(result, "go on")) == "echo: go on");
  }
  BOOST_TEST(server().await(asked).field("answer") == "so far");
  BOOST_TEST(!has(server().await(reviewed).field("answer"), "/review"));
  BOOST_TEST(has(server().await(reviewed).field("error"), "`codex_review` again"));
  BOOST_TEST(stuck.await(checking).field("error_code") == "timeout");
}

BOOST_AUTO_TEST_CASE(a_review_with_nothing_in_it_is_an_error) {
  serve();
  model.on("silent", {Think{"hm"}});
  model.on("blank", {Say{""}});
  for (const char* instructions : {"silent", "blank"}) {
    const auto result = review({{"instructions", instructions}});
    BOOST_TEST(result.field("error_code") == "model_error", result.text());
    BOOST_TEST(result.field("answer") == "");
  }
}

BOOST_AUTO_TEST_CASE(a_command_that_the_users_rules_allow_cannot_write_either) {
  write_file(home.codex_home / "rules/default.rules",
             R"(prefix_rule(pattern=["touch"], decision="allow"))");
  std::filesystem::create_directory_symlink(home.codex_home, user_home / "linked");
  const Launch linked{.flags = {"--tools", "legacy,review"},
                      .env = {{"CODEX_HOME", (user_home / "linked").string()}}};
  start(linked);
  model.on("meddle", {Run{"touch made"}, Say{"tried"}});
  const auto reviewed = review({{"instructions", "meddle"}});
  BOOST_TEST(answer_of(reviewed) == "tried");
  BOOST_TEST(answer_of(ask("meddle")) == "tried");
  BOOST_TEST(has(last_request().tool_outputs, "Read-only file system"));
  start(linked);
  BOOST_TEST(answer_of(follow(reviewed, "meddle")) == "tried");
  BOOST_TEST(!os::path_exists(project / "made"));
  BOOST_TEST(codex({{"prompt", "meddle"}, {"sandbox", "read-only"}}).text() == "tried");
  BOOST_TEST(os::path_exists(project / "made"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace shim::test
