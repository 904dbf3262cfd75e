// What the user's permission profile hides stays hidden, whichever sandbox mode a call names.

#include "support/scenario.h"

namespace shim::test {
namespace {

namespace fs = std::filesystem;

struct Hidden : Scenario {
  Hidden() {
    write_file(project / "open", "for all\n");
    make_repository();
    write_file(project / ".env", "hunter2\n");
    write_file(outside / "key", "swordfish\n");
    model.on("pry", {script::Run{cat("cat open .env ", (outside / "key").string())},
                     script::Say{"pried"}});
  }

  std::string hiding() const {
    return cat("default_permissions = 'own'\npermissions.own.extends = 'base'\n",
               "permissions.own.filesystem.':workspace_roots' = { '.env' = 'deny' }\n",
               "permissions.base.extends = ':workspace'\npermissions.base.filesystem.'",
               outside.string(), "' = 'deny'\n");
  }

  /// Which of the three files the thread can read.
  std::string seen_by(std::string_view thread) {
    BOOST_TEST(reply(thread, "pry").text() == "pried");
    std::vector<std::string> seen;
    for (const char* text : {"for all", "hunter2", "swordfish"}) {
      if (contains(last_request().tool_outputs.back(), text)) seen.emplace_back(text);
    }
    return join(seen, ", ");
  }
};

BOOST_FIXTURE_TEST_SUITE(hidden_files, Hidden)

BOOST_AUTO_TEST_CASE(a_mode_keeps_the_denials_and_gives_its_own_writes) {
  for (const std::string& trust :
       {std::string(), cat("projects.'", project.string(), "'.trust_level = 'trusted'")}) {
    configure(hiding() + trust);
    const std::string config = file_text(home.config_file);
    const auto reader = new_thread({{"sandbox", "read-only"}});
    const auto writer = new_thread({{"sandbox", "workspace-write"}});
    for (int life = 0; life < 2; ++life, restart()) {
      BOOST_TEST(seen_by(reader) == "for all");
      BOOST_TEST(seen_by(writer) == "for all");
      BOOST_TEST(!can_write(reader, project));
      BOOST_TEST(can_write(writer, project));
      BOOST_TEST(!can_write(writer, project / ".git"));
      BOOST_TEST(!can_write(writer, user_home));
    }
    BOOST_TEST(file_text(home.config_file) == config);
  }
  BOOST_TEST(seen_by(new_thread({{"sandbox", "danger-full-access"}})) ==
             "for all, hunter2, swordfish");
}

BOOST_AUTO_TEST_CASE(so_does_a_profile_that_lists_what_may_be_read) {
  configure(cat("default_permissions = 'own'\n[permissions.own.filesystem]\n':minimal' = 'read'\n'",
                codex_program().parent_path().parent_path().string(), "' = 'read'\n'",
                home.codex_home.string(), "' = 'read'\n':workspace_roots' = { '.' = 'write' }"));
  const auto reader = new_thread({{"sandbox", "read-only"}});
  BOOST_TEST(seen_by(reader) == "for all, hunter2");
  BOOST_TEST(!can_write(reader, project));
  if (codex_release() == "0.154.0") {
    BOOST_TEST(has(codex({{"prompt", "pry"}, {"sandbox", "workspace-write"}}).text(), "mcp-shim"));
    write_file(home.config_file, cat(file_text(home.config_file), "[projects.'", project.string(),
                                     "']\ntrust_level = 'trusted'"));
  }
  const auto writer = new_thread({{"sandbox", "workspace-write"}});
  BOOST_TEST(seen_by(writer) == "for all, hunter2");
  BOOST_TEST(can_write(writer, project));
}

BOOST_AUTO_TEST_CASE(a_project_in_a_denied_folder_works_and_a_root_in_one_stays_hidden) {
  const auto app = outside / "app";
  write_file(app / "open", "for all\n");
  git({"init", "--quiet", app.string()});
  write_file(outside / "cache/key", "swordfish\n");
  model.on("pry", {script::Run{cat("cat open ../key ", (outside / "cache/key").string())},
                   script::Say{"pried"}});
  const std::string config = cat(hiding(), "sandbox_workspace_write.writable_roots = ['",
                                 (outside / "cache").string(), "']\n");
  configure(config);
  BOOST_TEST(seen_by(new_thread({{"sandbox", "workspace-write"}})) == "for all");
  if (codex_release() == "0.154.0")
    configure(cat(config, "projects.'", app.string(), "'.trust_level = 'trusted'"));
  BOOST_TEST(seen_by(new_thread({{"cwd", app.string()}, {"sandbox", "workspace-write"}})) ==
             "for all");
}

BOOST_AUTO_TEST_CASE(a_projects_permissions_are_not_guessed_at) {
  configure(cat("projects.'", project.string(), "'.trust_level = 'trusted'"));
  write_file(home.codex_home / "toys.config.toml", "mcp_servers.toy.command = 'true'");
  write_file(project / ".codex/config.toml", hiding() + "mcp_servers.toy.enabled = false");
  BOOST_TEST(has(codex({{"prompt", "pry"}, {"profile", "toys"}, {"sandbox", "read-only"}}).text(),
                 "mcp_servers.toy"));
}

BOOST_AUTO_TEST_CASE(so_does_a_thread_that_resumes_read_only) {
  configure(hiding());
  const auto unrecorded = new_thread();
  fs::create_directory(home.root / "brief");
  const auto homeless = new_thread({{"cwd", (home.root / "brief").string()}});
  server().close();
  fs::remove(home.codex_home / "mcp-shim/threads" / cat(unrecorded, ".json"));
  fs::remove_all(home.root / "brief");
  start();
  BOOST_TEST(seen_by(unrecorded) == "for all");
  BOOST_TEST(!can_write(unrecorded, project));
  BOOST_TEST(seen_by(homeless) == "");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace shim::test
