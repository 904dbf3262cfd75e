// No call marks a project as trusted, and only a trusted project's own config applies.

#include "support/scenario.h"

namespace shim::test {
namespace {

namespace fs = std::filesystem;

struct Trust : Scenario {
  /// A repository with a subfolder, a worktree and a link to it, and a plain folder.
  Trust() {
    for (const auto& folder : {project, plain}) {
      write_file(folder / ".codex/config.toml", "developer_instructions = \"PROJECT CONFIG\"\n");
      write_file(folder / "AGENTS.md", "PROJECT RULES\n");
    }
    write_file(subfolder / "file", "");
    make_repository();
    git({"worktree", "add", "--quiet", worktree.string()});
    fs::create_directory_symlink(project, link);
    set_config("");
  }

  void set_config(std::string_view settings) {
    configure(settings);
    config = file_text(home.config_file);
  }

  static std::string trusting(const fs::path& folder) {
    return cat("[projects.\"", folder.string(), "\"]\ntrust_level = \"trusted\"\n");
  }

  /// Whether the project's config reached the last request. Its AGENTS.md must have.
  bool had_project_config() const {
    BOOST_TEST(has(last_request().context, "PROJECT RULES"));
    BOOST_TEST(file_text(home.config_file) == config);
    return contains(join(last_request().developer_messages, "\n"), "PROJECT CONFIG");
  }

  /// Starts a thread that must be able to write `cwd` and no more.
  std::string workspace_thread(const fs::path& cwd, json::object arguments = {}) {
    arguments["cwd"] = cwd.string();
    auto thread = new_thread(std::move(arguments));
    BOOST_TEST(can_write(thread, cwd));
    return thread;
  }

  const fs::path plain = home.root / "plain";
  const fs::path subfolder = project / "sub";
  const fs::path worktree = home.root / "worktree";
  const fs::path link = home.root / "link";
  const json::object writable{{"sandbox", "workspace-write"}};
  std::string config;
};

BOOST_FIXTURE_TEST_SUITE(trust, Trust)

BOOST_AUTO_TEST_CASE(a_writable_sandbox_trusts_no_project) {
  std::string thread;
  for (const auto& cwd : {project, plain, subfolder, worktree, link}) {
    BOOST_TEST_INFO_SCOPE(cwd);
    thread = workspace_thread(cwd, writable);
    BOOST_TEST(!had_project_config());
  }
  BOOST_TEST(can_write(new_thread({{"sandbox", "danger-full-access"}}), outside));
  BOOST_TEST(!had_project_config());
  BOOST_TEST(!can_write(new_thread(), project));

  restart();
  BOOST_TEST(can_write(thread, project));
  BOOST_TEST(!can_write(thread, outside));
  BOOST_TEST(!had_project_config());
}

BOOST_AUTO_TEST_CASE(nor_does_a_sandbox_from_config) {
  BOOST_TEST(!can_write(new_thread(), project));
  json::object arguments;
  arguments["config"] = {{"sandbox_mode", "workspace-write"}};
  workspace_thread(project, arguments);
  BOOST_TEST(!had_project_config());
  arguments["config"] = {{"default_permissions", ":workspace"}};
  workspace_thread(project, arguments);
  BOOST_TEST(!had_project_config());

  for (const auto* setting :
       {"sandbox_mode = \"workspace-write\"", "default_permissions = \":workspace\""}) {
    BOOST_TEST_INFO_SCOPE(setting);
    set_config(setting);
    workspace_thread(project);
    BOOST_TEST(!had_project_config());
  }
}

BOOST_AUTO_TEST_CASE(the_users_tuning_of_the_workspace_applies_in_an_untrusted_project) {
  set_config(cat("sandbox_workspace_write.exclude_tmpdir_env_var = true\n",
                 "sandbox_workspace_write.writable_roots = [\"", outside.string(), "\"]"));
  const auto thread = workspace_thread(project, writable);
  for (int process = 0; process < 2; ++process) {
    if (process > 0) restart();
    BOOST_TEST(can_write(thread, outside));
    BOOST_TEST(!can_write(thread, home.root / "tmp"));
    BOOST_TEST(!had_project_config());
  }
}

BOOST_AUTO_TEST_CASE(a_trusted_project_keeps_its_config_and_its_default_sandbox) {
  set_config(trusting(project) + trusting(plain));
  for (const auto& cwd : {project, plain, subfolder, worktree, link}) {
    BOOST_TEST_INFO_SCOPE(cwd);
    workspace_thread(cwd);
    BOOST_TEST(had_project_config());
    new_thread({{"cwd", cwd.string()}, {"sandbox", "workspace-write"}});
    BOOST_TEST(had_project_config());
  }
}

BOOST_AUTO_TEST_CASE(an_entry_for_a_neighbouring_path_causes_no_new_one) {
  fs::create_directory_symlink(plain, project / "way-out");
  write_file(project / "nested/file", "");
  git({"init", "--quiet", "nested"});
  const std::vector<std::pair<fs::path, fs::path>> cases{{link, link},
                                                         {link, project},
                                                         {link, link / "sub"},
                                                         {home.root, plain},
                                                         {subfolder, project},
                                                         {worktree, project},
                                                         {project, project / "way-out"},
                                                         {project, project / "nested"}};
  for (const auto& [listed, cwd] : cases) {
    BOOST_TEST_INFO_SCOPE(listed << " is trusted, and the call is in " << cwd);
    set_config(trusting(listed));
    new_thread({{"cwd", cwd.string()}, {"sandbox", "workspace-write"}});
    BOOST_TEST(file_text(home.config_file) == config);
  }
}

BOOST_AUTO_TEST_CASE(our_own_directory_lends_nothing_to_a_thread_in_another) {
  write_file(
      project / ".codex/config.toml",
      "developer_instructions = \"PROJECT CONFIG\"\nsandbox_mode = \"danger-full-access\"\n");
  set_config(trusting(project));
  BOOST_TEST(can_write(new_thread(), outside));
  BOOST_TEST(!can_write(new_thread({{"cwd", plain.string()}}), plain));
  BOOST_TEST(!had_project_config());
  BOOST_TEST(!can_write(workspace_thread(plain, writable), project));
  BOOST_TEST(!had_project_config());
}

BOOST_AUTO_TEST_CASE(a_sub_agent_has_its_parents_sandbox_and_trusts_nothing) {
  const script::Hold done;
  model.on("delegate", {spawn_agent("child"), script::Say{"delegated"}});
  model.on("child", {script::Run{cat("touch inside ", (outside / "beyond").string())}, done});
  new_thread({{"prompt", "delegate"}, {"sandbox", "workspace-write"}});
  await_arrivals(done);
  BOOST_TEST(os::path_exists(project / "inside"));
  BOOST_TEST(!os::path_exists(outside / "beyond"));
  BOOST_TEST(!had_project_config());
}

BOOST_AUTO_TEST_CASE(a_permission_profile_beats_a_mode_beside_it_as_it_does_in_codex) {
  constexpr std::string_view kNarrow =
      "sandbox_mode = 'danger-full-access'\ndefault_permissions = ':read-only'";
  set_config(kNarrow);
  BOOST_TEST(!can_write(new_thread(), project));
  set_config("");
  write_file(home.codex_home / "both.config.toml", kNarrow);
  BOOST_TEST(!can_write(new_thread({{"profile", "both"}}), project));
  set_config("sandbox_mode = 'read-only'\ndefault_permissions = ':workspace'");
  workspace_thread(project);
  BOOST_TEST(!had_project_config());
}

BOOST_AUTO_TEST_CASE(trust_is_not_assumed_from_a_repository_that_is_new_or_empty) {
  set_config(trusting(project) + trusting(plain));
  workspace_thread(subfolder, writable);
  git({"init", "--quiet", "sub"});
  workspace_thread(subfolder, writable);
  fs::create_directories(plain / ".git");
  fs::create_directories(plain / "sub");
  workspace_thread(plain / "sub", writable);
  BOOST_TEST(file_text(home.config_file) == config);
}

BOOST_AUTO_TEST_CASE(a_denial_holds_at_once_though_no_config_file_has_changed) {
  write_file(outside / "key", "HIDDEN TEXT");
  write_file(project / ".codex/config.toml",
             cat("default_permissions = 'guarded'\n[permissions.guarded]\nextends = ':read-only'\n",
                 "filesystem = {'", (outside / "key").string(), "' = 'deny'}\n"));
  set_config(trusting(project) + trusting(subfolder));
  model.on("Read", {script::Run{cat("cat ", (outside / "key").string())}, script::Say{"Done."}});
  const auto reads_the_key = [&] {
    new_thread({{"prompt", "Read"}, {"cwd", subfolder.string()}, {"sandbox", "read-only"}});
    return contains(join(last_request().tool_outputs, "\n"), "HIDDEN TEXT");
  };
  // The project's config stops at the root of another repository.
  git({"init", "--quiet", "sub"});
  BOOST_TEST(reads_the_key());
  BOOST_TEST(reads_the_key());
  BOOST_TEST(sent("thread/start").size() == 2);

  fs::remove_all(subfolder / ".git");
  BOOST_TEST(!reads_the_key());
  BOOST_TEST(sent("thread/start").size() == 4);
  BOOST_TEST(sent("turn/start").size() == 3);
  BOOST_TEST(os::list_folder(home.codex_home / "mcp-shim/threads").size() == 3);
}

BOOST_AUTO_TEST_CASE(a_project_that_is_taken_off_the_list_is_not_trusted_again) {
  set_config(trusting(project));
  new_thread(writable);
  new_thread(writable);
  set_config("");
  workspace_thread(project, writable);
  BOOST_TEST(!had_project_config());
}

BOOST_AUTO_TEST_CASE(a_profiles_relative_paths_start_at_its_own_folder) {
  write_file(home.codex_home / "rules.md", "The user's");
  write_file(project / "rules.md", "The project's");
  write_file(home.codex_home / "near.config.toml",
             "model_instructions_file = 'rules.md'\n"
             "sandbox_workspace_write.writable_roots = ['../outside']");
  const auto thread =
      workspace_thread(subfolder, {{"profile", "near"}, {"sandbox", "workspace-write"}});
  BOOST_TEST(last_request().instructions == "The user's");
  BOOST_TEST(can_write(thread, outside));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace shim::test
