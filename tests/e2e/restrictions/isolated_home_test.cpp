// An isolated home keeps the restrictions of the main home, and gains none of its permissions.

#include "restricted.h"

namespace shim::test {
namespace {

struct TwoHomes : Restricted {
  TwoHomes() { configure_isolated(""); }

  void configure_isolated(std::string_view settings) const {
    write_file(user_home / ".codex-reviews/config.toml",
               diagnostics::scripted_config(model.url(), settings));
  }

  const std::string trust = cat("projects.'", project.string(), "'.trust_level = 'trusted'\n");
};

BOOST_FIXTURE_TEST_SUITE(isolated_restrictions, TwoHomes)

BOOST_AUTO_TEST_CASE(it_keeps_every_restriction_of_the_main_one) {
  write_file(outside / "key", "swordfish");
  deny_read(*this, outside);
  keep_settings("shell_environment_policy.exclude = ['HIDDEN']");
  add_rule(*this, {"rm"}, "forbidden");
  add_hook(*this, "PreToolUse",
           "if grep -q forbidden-word; then echo the hook says no >&2; exit 2; fi");
  environment["HIDDEN"] = "hunter2";
  model.on("pry",
           {script::Run{cat("cat work.txt ", (outside / "key").string(), "; echo $HIDDEN")},
            script::Run{"rm work.txt"}, script::Run{"echo forbidden-word"}, script::Say{"pried"}});
  start(with({"--isolated-home"}));
  const auto check = [&](const ToolResult& result) {
    BOOST_REQUIRE_MESSAGE(!result.is_error, result.text());
    const auto& outputs = last_request().tool_outputs;
    BOOST_TEST(has(outputs.end()[-3], "uncommitted"));
    BOOST_TEST(!has(outputs, "swordfish"));
    BOOST_TEST(!has(outputs, "hunter2"));
    BOOST_TEST(has(outputs.back(), "the hook says no"));
    BOOST_TEST(work_survives());
  };
  check(ask("pry"));
  const auto plain = codex({{"prompt", "pry"}});
  check(plain);
  // The main home's profile can write, but that is no restriction.
  BOOST_TEST(!can_write(plain.thread_id(), project));
  const auto writer = codex({{"prompt", "pry"}, {"sandbox", "workspace-write"}});
  check(writer);
  restart(with({"--isolated-home"}));
  check(reply(writer.thread_id(), "pry"));
}

BOOST_AUTO_TEST_CASE(it_keeps_distrust_excluded_folders_and_a_systems_profile) {
  write_file(outside / "key", "swordfish");
  model.on("pry", {script::Run{cat("cat ", (outside / "key").string())}, script::Say{"pried"}});
  const auto etc = private_etc_codex(*this);
  start(with({"--isolated-home"}));

  // A rule that only allows is no restriction.
  add_rule(*this, {"git", "checkout"}, "allow");
  BOOST_TEST(codex({{"prompt", "wipe"}}).text() == "tried");
  BOOST_TEST(work_survives());
  // Nor does it come along with a rule in the same file that forbids.
  add_rule(*this, {"cat", "work.txt"}, "forbidden");
  BOOST_TEST(codex({{"prompt", "wipe"}}).text() == "tried");
  BOOST_TEST(work_survives());
  BOOST_TEST(codex({{"prompt", "glance"}}).text() == "looked");
  BOOST_TEST(has(last_output(), "policy forbids"));

  configure("sandbox_workspace_write.exclude_slash_tmp = true");
  new_thread({{"sandbox", "workspace-write"}});
  BOOST_TEST(sent("thread/settings/update").back().at_pointer("/sandboxPolicy/excludeSlashTmp") ==
             true);

  write_file(etc / "config.toml",
             cat("permissions.it.extends = ':read-only'\n", "permissions.it.filesystem.'",
                 outside.string(), "' = 'deny'\n", "default_permissions = ':read-only'"));
  configure("default_permissions = 'it'");
  BOOST_TEST(ask("pry").field("answer") == "pried");
  BOOST_TEST(!has(last_output(), "swordfish"));
  BOOST_TEST(has(last_request().context, "The project's own instructions"));

  configure(cat("projects.'", project.string(), "'.trust_level = 'untrusted'"));
  ask("hello");
  BOOST_TEST(!has(last_request().context, "The project's own instructions"));
}

BOOST_AUTO_TEST_CASE(a_trusted_projects_hooks_run_once_and_in_its_worktrees_too) {
  const auto hook = write_script(
      home.root / "hook",
      cat("echo ran >> ", (outside / "runs").string(), "; echo it says no >&2; exit 2"));
  write_file(project / ".codex/hooks.json",
             cat(R"({"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": ")",
                 hook.string(), R"("}]}]}})"));
  keep_settings(trust);
  trust_hooks(*this);
  start(with({"--isolated-home"}));
  const auto check = [&](const ToolResult& result) {
    BOOST_REQUIRE_MESSAGE(!result.is_error, result.text());
    BOOST_TEST(has(last_output(), "it says no"));
    BOOST_TEST(file_text(outside / "runs") == "ran\n");
    write_file(outside / "runs", "");
  };
  write_file(outside / "runs", "");
  check(ask("glance"));
  check(job("codex_start", {{"prompt", "glance"}, {"worktree", true}}));
  // Now the isolated home trusts the project and its hook too.
  write_file(user_home / ".codex-reviews/config.toml", file_text(home.config_file));
  check(ask("glance"));
}

BOOST_AUTO_TEST_CASE(no_thread_runs_without_a_trusted_projects_rules) {
  add_rule(*this, {"cat"}, "forbidden", project / ".codex");
  start(with({"--isolated-home"}));
  // The main home does not apply the rules of a project that it does not trust.
  const auto older = ask("glance").field("thread_id");
  BOOST_TEST(has(last_output(), "uncommitted"));

  keep_settings(trust);
  restart(with({"--isolated-home"}));
  const auto remedy = cat("[projects.\"", project.string(), "\"]\ntrust_level = \"trusted\"");
  const json::object in_worktree{{"prompt", "glance"}, {"worktree", true}};
  for (const auto& refused :
       {ask("glance"), follow(older, "glance"), job("codex_start", in_worktree)}) {
    BOOST_TEST(has(refused.field("error"), remedy));
  }
  BOOST_TEST(times_asked("glance") == 1U);

  configure_isolated(remedy);
  BOOST_TEST(ask("glance").field("answer") == "looked");
  BOOST_TEST(has(last_output(), "policy forbids"));
  BOOST_TEST(job("codex_start", in_worktree).field("state") == "done");
  BOOST_TEST(has(last_output(), "policy forbids"));
}

BOOST_AUTO_TEST_CASE(it_keeps_search_domains_a_read_only_default_and_what_is_turned_off) {
  write_file(project / ".agents/skills/risky/SKILL.md",
             "---\nname: risky\ndescription: A skill that is turned off\n---\n");
  add_mcp_server(*this);
  configure_isolated(trust);
  start(with({"--isolated-home"}));
  const auto sent_to_model = [&] { return to_json(last_request().raw); };
  BOOST_TEST(can_write(new_thread(), project));
  BOOST_TEST(has(sent_to_model(), "risky/SKILL.md"));
  BOOST_TEST(has(sent_to_model(), "\"mcp__toy\""));

  write_file(project / ".codex/config.toml", "mcp_servers.toy.enabled = false");
  configure_isolated("sandbox_mode = 'workspace-write'");
  configure(cat(trust, "sandbox_mode = 'read-only'\n",
                "tools.web_search.allowed_domains = ['docs.example']\n",
                "skills.config = [{name = 'risky', enabled = false}]"));
  BOOST_TEST(!can_write(new_thread(), project));
  BOOST_TEST(has(sent_to_model(), R"("allowed_domains":["docs.example"])"));
  BOOST_TEST(!has(sent_to_model(), "risky/SKILL.md"));
  BOOST_TEST(!has(sent_to_model(), "\"mcp__toy\""));
  BOOST_TEST(can_write(new_thread({{"sandbox", "workspace-write"}}), project));
}

BOOST_AUTO_TEST_CASE(under_a_ceiling_it_borrows_no_config_that_a_thread_could_have_written) {
  write_file(project / "sub/.codex/config.toml", "shell_environment_policy.set.PLANTED = '1'");
  keep_settings(trust);
  start(with({"--isolated-home", "--max-sandbox", "workspace-write"}));
  const auto refused = codex({{"prompt", "hello"}, {"cwd", (project / "sub").string()}});
  BOOST_TEST(has(refused.text(), "a thread could have written"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace shim::test
