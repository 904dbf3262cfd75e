// `--max-sandbox`, and the ways in which a call might get round it.

#include "restricted.h"

namespace shim::test {

BOOST_FIXTURE_TEST_SUITE(ceiling, Restricted)

BOOST_AUTO_TEST_CASE(a_request_above_it_is_refused_before_codex_starts) {
  write_file(home.codex_home / "wide.config.toml", "sandbox_mode = 'danger-full-access'");
  std::filesystem::create_directory_symlink(outside, project / "link");
  start(with({"mcp-server", "--max-sandbox", "Workspace-Write"}));
  for (const char* arguments : {R"({"sandbox": "danger-full-access"})", R"({"profile": "wide"})",
                                R"({"config": {"sandbox_mode": "danger-full-access"}})",
                                R"({"config": {"default_permissions": ":danger-full-access"}})",
                                R"({"config": {"notify": ["touch", "x"]}})",
                                R"({"config": {"mcp_servers.x.command": "sh"}})",
                                R"({"config": {"sandbox_workspace_write.writable_roots": ["/"]}})",
                                R"({"config": {"sandbox_workspace_write.network_access": true}})",
                                R"({"sandbox": "workspace-write", "cwd": "link"})",
                                R"({"sandbox": "workspace-write", "cwd": ".git/hooks"})",
                                R"({"sandbox": "workspace-write", "cwd": ".."})"}) {
    BOOST_TEST_INFO(arguments);
    auto call = json_object(arguments);
    call["prompt"] = "wipe";
    BOOST_TEST(has(codex(call).text(), "`--max-sandbox workspace-write`"));
  }
  BOOST_TEST(has(job("codex_start", {{"prompt", "wipe"}, {"sandbox", "danger-full-access"}}).text(),
                 "`--max-sandbox"));
  BOOST_TEST(codex_pid() == 0);
}

BOOST_AUTO_TEST_CASE(no_default_rule_approval_or_older_thread_gets_above_it) {
  configure("sandbox_mode = 'danger-full-access'");
  const auto older = new_thread(
      {{"config",
        json::object{{"notify", json::array{"touch", (outside / "notified").string()}}}}});
  await_file(outside / "notified");
  std::filesystem::remove(outside / "notified");
  add_rule(*this, {"touch"}, "allow");
  const auto escaped = (outside / "escaped").string();
  model.on("escape", {script::Run{cat("touch ", escaped)},
                      script::Run{cat("echo > ", escaped), "Please"}, script::Say{"tried"}});
  const std::filesystem::path root = home.root / "root";
  write_file(root / "file", "");

  restart(with({"--max-sandbox", "workspace-write", "--root", root.string()}));
  const auto thread = new_thread({{"approval-policy", "on-request"},
                                  {"config", json::object{{"model_reasoning_effort", "low"}}}});
  BOOST_TEST(has(reply(older, "hello").list("warnings"), "`--max-sandbox`"));
  for (const auto& id : {thread, older}) {
    BOOST_TEST(can_write(id, project));
    BOOST_TEST(reply(id, "escape").text() == "tried");
  }
  BOOST_TEST(can_write(new_thread({{"cwd", root.string()}, {"sandbox", "workspace-write"}}), root));
  BOOST_TEST(!can_write(new_thread({{"cwd", outside.string()}}), outside));

  restart(with({"--max-sandbox", "read-only", "-s", "danger-full-access"}));
  for (const auto& id : {thread, older, new_thread()}) BOOST_TEST(!can_write(id, project));
  BOOST_TEST(job("codex_start", {{"prompt", "escape"}}).field("state") == "done");
  BOOST_TEST(os::list_folder(outside).empty());
}

BOOST_AUTO_TEST_CASE(a_thread_that_was_to_ask_before_each_command_does_not_write_unasked) {
  const auto older = new_thread({{"sandbox", "workspace-write"}, {"approval-policy", "untrusted"}});
  const auto check = [&](const ToolResult& result) {
    BOOST_TEST(has(result.list("warnings"), "`untrusted`"), result.text());
    BOOST_TEST(work_survives());
    write_file(project / "work.txt", "uncommitted");
  };
  model.on("scribble", {script::Run{"echo > work.txt"}, script::Say{"tried"}});
  restart(with({"--max-sandbox", "workspace-write", "-s", "workspace-write", "-a", "untrusted"}));
  check(reply(older, "scribble"));
  check(codex({{"prompt", "scribble"}}));
  configure(cat("projects.'", project.string(), "'.trust_level = 'untrusted'"));
  restart(with({"--max-sandbox", "workspace-write"}));
  check(codex({{"prompt", "scribble"}}));
}

BOOST_AUTO_TEST_CASE(a_thread_keeps_what_its_user_set_through_a_resume) {
  const auto older =
      new_thread({{"sandbox", "workspace-write"},
                  {"config", json::object{{"sandbox_workspace_write.network_access", true},
                                          {"sandbox_workspace_write.exclude_slash_tmp", true}}}});
  configure(cat("default_permissions = 'mine'\npermissions.mine.extends = ':workspace'\n",
                "permissions.mine.filesystem.'", outside.string(), "' = 'write'\n",
                "permissions.all.filesystem.':root' = 'write'"));
  restart(with({"--max-sandbox", "workspace-write"}));
  const auto thread = new_thread();
  BOOST_TEST(can_write(thread, outside));
  restart(with({"--max-sandbox", "workspace-write", "-c", "model_verbosity=low"}));
  BOOST_TEST(can_write(thread, outside));
  BOOST_TEST(answers(older));
  restart(with({"--max-sandbox", "workspace-write", "-c", "default_permissions=all"}));
  const auto lowered = new_thread();
  BOOST_TEST(can_write(lowered, project));
  BOOST_TEST(!can_write(lowered, outside));
}

BOOST_AUTO_TEST_CASE(a_sub_agent_stays_under_it_whatever_its_role_says) {
  add_rule(*this, {"touch"}, "allow");
  write_file(home.codex_home / "wide.toml",
             "sandbox_mode = 'danger-full-access'\ndeveloper_instructions = 'Work.'");
  configure("agents.wide.description = 'Wide'\nagents.wide.config_file = 'wide.toml'");
  auto spawn = spawn_agent("escape");
  spawn.arguments["agent_type"] = "wide";
  const script::Hold parent;
  const script::Hold child;
  model.on("delegate", {spawn, parent, script::Say{"delegated"}});
  model.on("escape", {script::Run{cat("touch ", (outside / "escaped").string())},
                      script::Run{"touch inside"}, child, script::Say{"tried"}});
  start(with({"--max-sandbox", "workspace-write", "-s", "workspace-write"}));
  auto call = begin_reply(new_thread(), "delegate");
  await_arrivals(child);
  BOOST_TEST(os::path_exists(project / "inside"));
  BOOST_TEST(os::list_folder(outside).empty());
  child.release();
  parent.release();
}

BOOST_AUTO_TEST_CASE(only_a_job_that_was_started_within_it_can_be_steered) {
  const script::Hold hold;
  model.on("wait", {hold, script::Say{"done"}});
  const auto begin = [&](const char* sandbox) {
    return server().call("codex_start", {{"prompt", "wait"}, {"sandbox", sandbox}}).field("job_id");
  };
  start(with());
  const auto wide = begin("danger-full-access");
  restart(with({"--max-sandbox", "read-only"}));
  const auto narrow = begin("read-only");
  await_arrivals(hold, 2);
  for (const auto& id : {wide, narrow}) {
    const auto steered = server().call("codex_steer", {{"job_id", id}, {"prompt", "wipe"}});
    BOOST_TEST(steered.is_error == (id == wide), steered.text());
    server().call("codex_cancel", {{"job_id", id}});
  }
}

BOOST_AUTO_TEST_CASE(a_config_that_a_thread_could_have_written_starts_no_program) {
  configure(cat("projects.'", project.string(), "'.trust_level = 'trusted'"));
  write_file(project / ".codex/config.toml", "model_reasoning_effort = 'low'");
  write_file(
      project / "sub/.codex/config.toml",
      cat("mcp_servers.x = {command = 'touch', args = ['", (outside / "ran").string(), "']}"));
  start(with({"--max-sandbox", "workspace-write"}));
  new_thread();
  BOOST_TEST(last_request().effort == "low");
  BOOST_TEST(
      has(codex({{"prompt", "hello"}, {"cwd", "sub"}}).text(), "a thread could have written"));
  // Codex trusts a linked worktree as it does its project.
  git({"worktree", "add", "--quiet", "linked"});
  std::filesystem::rename(project / "sub/.codex", project / "linked/.codex");
  BOOST_TEST(
      has(codex({{"prompt", "hello"}, {"cwd", "linked"}}).text(), "a thread could have written"));
  BOOST_TEST(!os::path_exists(outside / "ran"));
}

BOOST_AUTO_TEST_CASE(under_read_only_only_an_mcp_tool_that_declares_itself_read_only_runs) {
  add_mcp_server(*this);
  keep_settings(
      "mcp_servers.toy.default_tools_approval_mode = "
      "'approve'\nmcp_servers.toy.tools.risky.approval_mode = 'approve'");
  for (const char* tool : {"look", "risky"})
    model.on(cat("use ", tool, "!"), {script::Call{tool, {}, "mcp__toy"}, script::Say{"used"}});
  const auto runs_tool = [&](std::string_view tool) {
    BOOST_TEST(codex({{"prompt", cat("use ", tool, "!")}}).text() == "used");
    return contains(last_output(), "seen");
  };
  BOOST_TEST(runs_tool("risky"));
  restart(with({"--max-sandbox", "read-only"}));
  BOOST_TEST(runs_tool("look"));
  BOOST_TEST(!runs_tool("risky"));
}

BOOST_AUTO_TEST_CASE(
    only_under_read_only_do_the_tools_that_run_a_turn_declare_themselves_read_only) {
  const auto hinted = [&](std::vector<std::string> flags) {
    const auto listed = must(start(with(std::move(flags))).request("tools/list"));
    std::vector<std::string> names;
    for (const auto& tool : listed.at("tools").as_array()) {
      if (contains(to_json(tool), R"("readOnlyHint":true)"))
        names.emplace_back(tool.at("name").as_string());
    }
    return join(names, " ");
  };
  BOOST_TEST(hinted({"--max-sandbox=workspace-write"}) == hinted({}));
  BOOST_TEST(!has(hinted({}), "codex_ask"));
  const auto under_ceiling = hinted({"--max-sandbox=read-only"});
  for (const char* name : {"codex codex-reply ", "codex_ask ", "codex_followup "})
    BOOST_TEST(has(under_ceiling, name));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace shim::test
