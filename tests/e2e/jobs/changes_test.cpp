// What a job changed is known, and can be applied, undone and discarded.

#include <csignal>

#include "fixture.h"
#include "jobs/store/change_log.h"
#include "support/homes.h"

namespace shim::test {
namespace {

using namespace script;
namespace fs = std::filesystem;

struct JobChanges : Jobs {
  /// Runs a job that runs `command`.
  ToolResult edit(const std::string& command, json::object more = {}) {
    respond({{Run{command}}, {Say{"Done."}}});
    return result(start_turn("Edit", std::move(more)), "done");
  }

  ToolResult act(std::string_view action, const ToolResult& job) {
    return ask("codex_changes", {{"job_id", job.field("job_id")}, {"action", action}});
  }

  std::string refused(std::string_view action, const ToolResult& job) {
    return refusal("codex_changes", {{"job_id", job.field("job_id")}, {"action", action}});
  }

  static std::string names(const ToolResult& result) {
    std::vector<std::string> found;
    for (const auto& file : result.list("changed_files"))
      found.push_back(fs::path(file).filename().string());
    return join(found, " ");
  }
};

BOOST_FIXTURE_TEST_SUITE(job_changes, JobChanges)

BOOST_AUTO_TEST_CASE(undo_takes_back_the_jobs_change_and_spares_the_users) {
  write_file(project / "notes", "mine\n2\n3\n4\n5\n6\n7\n");
  write_file(project / "draft", "untouched\n");
  serve();
  const auto job = edit("sed -i s/7/seven/ notes; rm README; printf '\\0\\1' > blob");
  BOOST_TEST(names(job) == "README blob notes");
  BOOST_TEST(join(job.list("warnings"), "\n") == "");
  BOOST_TEST(at(job, "/lines_added") == 1);
  BOOST_TEST(at(job, "/lines_removed") == 2);
  BOOST_TEST(has(file_text(job.field("diff_file")), "-7\n+seven\n"));
  BOOST_TEST(terminal({"diff"}).output == file_text(job.field("diff_file")));
  BOOST_TEST(has(refused("apply", job), "there already"));
  BOOST_TEST(has(refused("discard", job), "no worktree"));

  write_file(project / "notes", "mine\n2\n3\n4\n5\n6\nSEVEN\n");
  BOOST_TEST(has(refused("undo", job), "in: notes"));
  BOOST_TEST(file_text(project / "README") == "(absent)");
  write_file(project / "notes", "still mine\n2\n3\n4\n5\n6\nseven\n");

  const auto busy = hold();
  respond({{Run{"echo half > half"}}, {busy}});
  const auto killed = start_turn("Another");
  await(busy);
  BOOST_TEST(has(refused("undo", job), cat(killed, " is writing")));
  ::kill(static_cast<pid_t>(running(killed).at(0).pid), SIGKILL);
  const auto dead = result(killed, "error");
  BOOST_TEST(names(dead) == "half");

  const auto is_undone = [&] { return at(result(job.field("job_id"), "done"), "/undone"); };
  BOOST_TEST(is_undone() == false);
  const auto undone = act("undo", job);
  BOOST_TEST(is_undone() == true);
  BOOST_TEST(at(status(job.field("job_id")), "/undone") == true);
  BOOST_TEST(has(terminal({"show", job.field("job_id")}).output, "undone"));
  BOOST_TEST(names(undone) == "README blob notes");
  BOOST_TEST(has(file_text(undone.field("diff_file")), "+seven"));
  BOOST_TEST(file_text(project / "notes") == "still mine\n2\n3\n4\n5\n6\n7\n");
  BOOST_TEST(has(refused("undo", job), "undone already"));
  BOOST_TEST(has(terminal({"undo", killed}).output, "Took back the change of 1 file (+1 -0)"));
  BOOST_TEST(git({"status", "--porcelain"}) == "?? draft\n?? notes\n");
  act("apply", job);
  BOOST_TEST(is_undone() == false);
  BOOST_TEST(file_text(project / "blob") == std::string("\0\1", 2));
}

BOOST_AUTO_TEST_CASE(a_worktree_job_starts_from_the_project_as_it_is_and_leaves_it_alone) {
  write_file(project / ".gitignore", "ignored\n.codex\n");
  write_file(project / "ignored", "");
  write_file(project / "README", "Uncommitted.\n");
  write_file(project / "sub/untracked", "1\n");
  write_file(project / "key", "the key\n");
  write_file(project / ".codex/config.toml", "model = 'project-model'\n");
  configure(cat("projects.'", project.string(), "'.trust_level = 'trusted'"));
  expect_abandoned_helpers();
  deny_read(*this, project / "key");
  const auto config = file_text(home.config_file);
  const auto before = git({"status", "--porcelain"});
  const auto busy = hold();
  model.on("Occupy the tree", {busy, Say{"Done."}});
  serve();
  const auto blocker = start_turn("Occupy the tree");
  await(busy);

  const auto job =
      edit("cat ../README ../key ../ignored; echo 2 >> untracked",
           {{"worktree", true}, {"cwd", "sub"}, {"checks", "grep 2 untracked && ! cat ../key"}});
  for (const auto* seen : {"Uncommitted.", "key: Permission denied", "ignored: No such file"}) {
    BOOST_TEST(has(last_request().tool_outputs, seen));
  }
  BOOST_TEST(job.field("model") == "project-model");
  BOOST_TEST(job.field("cwd") == job.field("worktree") + "/sub");
  BOOST_TEST(has(job.list("warnings"), "files that git ignores"));
  BOOST_TEST(names(job) == "untracked");
  BOOST_TEST(has(refused("apply", job), cat(blocker, " is writing")));
  busy.release();
  BOOST_TEST(names(result(blocker, "done")) == "");

  const auto search =
      cat("grep -rs 'the ke[y]' ", (home.codex_home / "mcp-shim").string(), " -l; echo searched");
  for (const bool apart : {false, true}) {
    edit(search, {{"worktree", apart}});
    BOOST_TEST(has(last_request().tool_outputs, "Output:\nsearched"));
  }
  const auto reworked = [&](const std::string& command) {
    respond({{Run{command}}, {settle_goal("complete")}, {Say{"Done."}}});
    return result(rework({{"job_id", job.field("job_id")}}), "done");
  };
  BOOST_TEST(names(reworked("echo a > added")) == "added");
  BOOST_TEST(git({"status", "--porcelain"}) == before);
  BOOST_TEST(names(act("apply", job)) == "added untracked");
  BOOST_TEST(has(refused("apply", job), "applied already"));
  BOOST_TEST(names(act("apply", reworked("echo 3 >> untracked"))) == "untracked");
  BOOST_TEST(file_text(project / "sub/untracked") == "1\n2\n3\n");

  BOOST_TEST(terminal({"discard", job.field("job_id")}, project / "sub").status.success());
  BOOST_TEST(!contains(git({"worktree", "list"}), job.field("job_id")));
  BOOST_TEST(names(act("undo", job)) == "added untracked");
  BOOST_TEST(at(status(job.field("job_id")), "/undone") == true);
  BOOST_TEST(file_text(project / "sub/untracked") == "1\n");
  BOOST_TEST(git({"status", "--porcelain"}) == before);
  BOOST_TEST(file_text(home.config_file) == config);
  BOOST_TEST(names(act("apply", job)) == "added untracked");
  BOOST_TEST(has(refused("apply", job), "discarded"));
}

BOOST_AUTO_TEST_CASE(links_among_codexs_files_stay_links_in_a_worktree) {
  write_file(project / ".gitignore", "/.codex/key\n/.codex/gone\n");
  write_file(project / ".codex/config.toml", "");
  write_file(outside / "skills/one", "");
  write_file(outside / "key", "the key");
  for (const char* name : {"skills", "key", "gone"})
    fs::create_symlink(outside / name, project / ".codex" / name);
  deny_read(*this, outside / "key");
  serve();
  const auto job = edit("cat .codex/key; ls .codex/skills/", {{"worktree", true}});
  BOOST_TEST(!has(last_request().tool_outputs, "the key"));
  BOOST_TEST(has(last_request().tool_outputs, "one"));
  BOOST_TEST(names(job) == "");
}

BOOST_AUTO_TEST_CASE(a_job_copies_no_file_that_an_administrator_hides) {
  const auto policy = private_etc_codex(*this) / "requirements.toml";
  write_file(policy, cat("permissions.filesystem.deny_read = ['", project.string(), "/key', '",
                         project.string(), "/vault', '", project.string(), "/**/*.env']"));
  for (const char* name : {"key", "vault/one", "sub/it's $(odd).env"})
    write_file(project / name, "the key\n");
  write_file(project / "notes", "untracked\n");
  expect_abandoned_helpers();
  serve();
  const auto search = cat("grep -rs 'the ke[y]' . ", (home.codex_home / "mcp-shim").string(),
                          " -l; echo searched; echo more >>notes");
  const auto apart = edit(search, {{"worktree", true}});
  BOOST_TEST(has(last_request().tool_outputs, "Output:\nsearched"));
  BOOST_TEST(has(apart.list("warnings"), "worktree: key, sub/it's $(odd).env, vault/one."));
  BOOST_TEST(names(act("apply", apart)) == "notes");
  const auto here = edit(search);
  BOOST_TEST(has(last_request().tool_outputs, "Output:\nsearched"));
  BOOST_TEST(names(act("undo", here)) == "notes");
  BOOST_TEST(file_text(project / "notes") == "untracked\nmore\n");
  BOOST_TEST(file_text(project / "key") == "the key\n");

  // A worktree without one of Codex's own files could lose a restriction of the project.
  write_file(project / ".gitignore", ".codex\n");
  write_file(project / ".codex/local.env", "the key\n");
  BOOST_TEST(has(result(start_turn("Edit", {{"worktree", true}}), "error").field("error"),
                 "hides .codex/local.env"));
}

BOOST_AUTO_TEST_CASE(a_job_warns_that_its_change_may_hold_that_of_a_call_in_the_same_tree) {
  const auto busy = hold();
  model.on("Slow", {busy, Say{"Done."}});
  model.on("Quick", {Run{"touch quick"}, Say{"Done."}});
  serve();
  const auto id = start_turn("Slow");
  await(busy);
  codex({{"prompt", "Quick"}, {"sandbox", "workspace-write"}});
  busy.release();
  const auto job = result(id, "done");
  BOOST_TEST(names(job) == "quick");
  BOOST_TEST(has(job.list("warnings"), "Another call or job could write"));
}

BOOST_AUTO_TEST_CASE(a_file_moved_in_after_a_worker_died_is_not_undone) {
  write_file(outside / "thesis", "mine");
  fs::last_write_time(outside / "thesis", fs::file_time_type::clock::now() - 1h);
  const auto busy = hold();
  respond({{busy}});
  serve();
  const auto id = start_turn("Work");
  await(busy);
  await_state(id, "running");
  ::kill(static_cast<pid_t>(running(id).at(0).pid), SIGKILL);
  await_state(id, "error");
  const auto files = jobs::JobStore(jobs::JobStore::folder_in(home.codex_home)).files(id);
  fs::last_write_time(files.log(), fs::file_time_type::clock::now() - 1min);
  fs::rename(outside / "thesis", project / "thesis");
  BOOST_TEST(has(refused("undo", result(id, "error")), "thesis"));
  BOOST_TEST(file_text(project / "thesis") == "mine");
}

BOOST_AUTO_TEST_CASE(a_ceiling_holds_for_worktrees_checks_the_network_and_changes) {
  configure(cat("projects.'", project.string(), "'.trust_level = 'trusted'"));
  const auto escape = cat("! touch ", outside.string(), "/made");
  serve();
  const auto wide = edit("echo 1 > one", {{"sandbox", "danger-full-access"}});
  const auto reworked = [&](const ToolResult& job, const std::string& check) {
    respond({{Run{"echo 3 > three"}}, {settle_goal("complete")}, {Say{"Done."}}});
    return result(rework({{"job_id", job.field("job_id")}, {"checks", check}}), "done");
  };
  serve({"--max-sandbox", "workspace-write"});
  const auto apart = edit("echo 2 > two", {{"worktree", true}, {"checks", escape}});
  reworked(apart, "cat two three");
  BOOST_TEST(names(act("apply", apart)) == "three two");
  reworked(wide, escape);
  BOOST_TEST(has(refusal("codex_rework",
                         {{"job_id", wide.field("job_id")}, {"findings", "x"}, {"network", true}}),
                 "--max-sandbox"));

  serve({"--max-sandbox", "read-only"});
  BOOST_TEST(has(refused("undo", apart), "--max-sandbox"));
  BOOST_TEST(has(refusal("codex_start", {{"prompt", "x"}, {"worktree", true}}), "--max-sandbox"));
  reworked(apart, "! touch made");
}

BOOST_AUTO_TEST_CASE(expiry_removes_a_worktree_only_if_its_work_is_in_the_project) {
  serve();
  const auto applied = edit("echo 1 > one", {{"worktree", true}});
  const auto kept = edit("echo 2 > two", {{"worktree", true}});
  act("apply", applied);
  for (const auto* job : {&applied, &kept}) {
    const os::RecordStore records(
        jobs::worktrees_folder(jobs::JobStore(jobs::JobStore::folder_in(home.codex_home))) /
            job->field("job_id"),
        1);
    auto log = must(records.read<json::object>("changes"));
    log["used_at"] = 0;
    must(records.write("changes", log));
  }
  edit("true", {{"sandbox", "read-only"}});
  BOOST_REQUIRE(eventually([&] { return running("job-worker").empty(); }));
  BOOST_TEST(!os::path_exists(applied.field("worktree")));
  BOOST_TEST(!contains(git({"worktree", "list"}), applied.field("job_id")));
  BOOST_TEST(names(act("apply", kept)) == "two");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace shim::test
