// A thread keeps its settings across processes, whatever config.toml comes to say.

#include "support/scenario.h"

namespace shim::test {
namespace {

struct Records : Scenario {
  std::filesystem::path record_of(std::string_view thread_id) const {
    return home.codex_home / "mcp-shim/threads" / cat(thread_id, ".json");
  }

  /// A named permission profile that can write these folders.
  static std::string profile_for(const std::vector<std::filesystem::path>& folders) {
    std::string text =
        "default_permissions = \"own\"\n[permissions.own.filesystem]\n\":root\" = \"read\"\n";
    for (const auto& folder : folders) text += cat("\"", folder.string(), "\" = \"write\"\n");
    return text;
  }

  const std::string full_access =
      "sandbox_mode = \"danger-full-access\"\napproval_policy = \"never\"";
};

BOOST_FIXTURE_TEST_SUITE(records, Records)

BOOST_AUTO_TEST_CASE(the_record_is_private_and_precedes_the_turn_with_the_sandbox_in_effect) {
  configure("sandbox_mode = \"workspace-write\"");
  const script::Hold hold;
  model.on("wait", {hold, script::Say{"done"}});
  const auto call = server().begin("codex", {{"prompt", "wait"}});
  await_arrivals(hold);

  const auto path = record_of(last_request().thread_id);
  const json::object record = json_object(file_text(path));
  BOOST_TEST(record.at("format") == 1);
  BOOST_TEST(record.at("sandbox").at("type") == "workspaceWrite");
  using std::filesystem::perms;
  BOOST_CHECK(status(path).permissions() == (perms::owner_read | perms::owner_write));
  BOOST_TEST(os::list_folder(path.parent_path()).size() == 1);
  hold.release();
  BOOST_TEST(server().await(call).text() == "done");
}

BOOST_AUTO_TEST_CASE(a_wider_config_widens_no_thread) {
  const auto by_default = new_thread();
  const auto read_only = new_thread({{"sandbox", "read-only"}, {"approval-policy", "on-request"}});
  const auto workspace = new_thread({{"sandbox", "workspace-write"}});
  configure(cat(full_access, "\nsandbox_workspace_write.network_access = true\n",
                "sandbox_workspace_write.writable_roots = [\"", outside.string(), "\"]"));
  restart({.flags = {"--sandbox", "danger-full-access"}});

  BOOST_TEST(!can_write(by_default, project));
  BOOST_TEST(!can_write(read_only, project));
  BOOST_TEST(can_write(workspace, project));
  BOOST_TEST(!can_write(workspace, outside));
  BOOST_TEST(sent("thread/resume").size() == 3);
  for (const auto& resume : sent("thread/resume")) {
    BOOST_TEST(resume.at("approvalPolicy") == "on-request");
  }
  BOOST_TEST(can_write(new_thread(), outside));
}

BOOST_AUTO_TEST_CASE(a_thread_comes_back_with_all_that_it_was_given) {
  json::object config{{"shell_environment_policy.set.MARK", "kept"},
                      {"model_reasoning_effort", "high"}};
  config["sandbox_workspace_write.writable_roots"] = json::array{outside.string()};
  const auto thread = new_thread({{"sandbox", "workspace-write"},
                                  {"model", "own-model"},
                                  {"base-instructions", "BASE"},
                                  {"config", config}});
  const auto unlimited = new_thread({{"sandbox", "danger-full-access"}});
  restart({.directory = user_home});

  model.on("show", {script::Run{"echo mark=$MARK in $PWD"}, script::Say{"shown"}});
  const auto result = reply(thread, "show");
  BOOST_TEST(result.text() == "shown");
  BOOST_TEST(result.list("warnings").empty());
  BOOST_TEST(has(last_request().tool_outputs, cat("mark=kept in ", project.string())));
  BOOST_TEST(last_request().model == "own-model");
  BOOST_TEST(last_request().effort == "high");
  BOOST_TEST(last_request().instructions == "BASE");
  BOOST_TEST(join(last_request().user_messages, "|") == "hello|show");
  BOOST_TEST(can_write(thread, outside));
  BOOST_TEST(!can_write(thread, user_home));
  BOOST_TEST(can_write(unlimited, user_home));
}

BOOST_AUTO_TEST_CASE(a_thread_with_no_readable_record_is_read_only_and_says_so) {
  configure(full_access);
  start(legacy_server());
  const auto legacy = new_thread();
  restart();
  const auto damaged = new_thread();
  const auto newer = new_thread();
  restart();
  write_file(record_of(damaged), "{\"format\": 1, \"cwd\"");
  write_file(record_of(newer), "{\"format\": 2}");

  for (const auto& thread : {legacy, damaged, newer}) {
    BOOST_TEST(has(reply(thread, "again").list("warnings"), "read-only"));
    BOOST_TEST(!can_write(thread, project));
  }
  BOOST_TEST(file_text(record_of(newer)) == "{\"format\": 2}");
}

BOOST_AUTO_TEST_CASE(a_permission_profile_is_kept_and_refused_once_it_is_wider) {
  make_repository();
  configure(profile_for({project}));
  const std::string before = file_text(home.config_file);
  const auto thread = new_thread();
  BOOST_TEST(can_write(thread, project));
  BOOST_TEST(!can_write(new_thread({{"sandbox", "read-only"}}), project));
  restart();
  BOOST_TEST(can_write(thread, project));
  BOOST_TEST(!can_write(thread, outside));
  BOOST_TEST(file_text(home.config_file) == before);

  configure(profile_for({project, outside}));
  restart();
  BOOST_TEST(has(reply(thread, "too wide").text(), "wider"));
  BOOST_TEST(times_asked("too wide") == 0);
}

BOOST_AUTO_TEST_CASE(a_permission_profile_may_come_to_read_less_but_not_more) {
  const auto denying = [&](const std::vector<std::filesystem::path>& folders) {
    std::string text =
        "default_permissions = 'own'\n[permissions.own]\nextends = 'base'\n"
        "[permissions.base.filesystem]\n':root' = 'read'\n";
    for (const auto& folder : folders) text += cat("'", folder.string(), "' = 'deny'\n");
    configure(text);
  };
  denying({outside});
  const auto thread = new_thread();
  denying({});
  restart();
  BOOST_TEST(has(reply(thread, "too wide").text(), "`own` may be wider"));
  BOOST_TEST(times_asked("too wide") == 0);
  denying({outside, home.root / "another"});
  BOOST_TEST(answers(thread));
}

BOOST_AUTO_TEST_CASE(a_model_that_failed_does_not_stay_with_or_without_a_record) {
  model.otherwise([](const ModelRequest& request) -> script::Script {
    if (request.model == "typo") return {script::HttpError{400}};
    if (request.model == "dear") return {script::HttpError{429, "no more", "usage_limit_reached"}};
    return {script::Say{"echo: " + request.prompt()}};
  });
  const auto thread = new_thread();
  BOOST_TEST(reply(thread, "big", {{"model", "dear"}}).error_code() == "usage_limit");
  BOOST_TEST(answers(thread));
  std::filesystem::remove(record_of(thread));
  restart();
  BOOST_TEST(reply(thread, "oops", {{"model", "typo"}}).error_code() == "model_error");
  BOOST_TEST(answers(thread));
}

BOOST_AUTO_TEST_CASE(no_goal_tools_are_offered) {
  configure("features.goals = true");
  const auto thread = new_thread();
  restart();
  BOOST_TEST(answers(thread));
  for (const auto& request : model.requests) {
    BOOST_TEST(has(request.tools, "exec_command"));
    BOOST_TEST(!has(request.tools, "goal"));
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace shim::test
