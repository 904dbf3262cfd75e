// `install` in Claude Code, through the real `claude mcp`.

#include "fixture.h"

namespace shim::test {
namespace {

constexpr std::string_view kOld = R"({"type": "stdio", "command": "codex", "timeout": 900000,
    "args": ["-m", "old", "-c", "a=\"b c\"", "--yolo", "mcp-server"], "env": {"TOKEN": "hunter2"}})";

struct InClaude : Install {
  void register_old(std::string_view entry = kOld) const { register_in(settings, entry); }

  json::value migrated(std::string_view entry = kOld) const {
    auto expected = json_object(entry);
    expected["command"] = program;
    return only(std::move(expected));
  }

  static json::value only(json::object entry) { return json::object{{"codex", std::move(entry)}}; }
};

BOOST_FIXTURE_TEST_SUITE(install_command, InClaude)

BOOST_AUTO_TEST_CASE(a_first_install_asks_nothing_and_a_second_changes_nothing) {
  BOOST_TEST(install({}).status.success());
  BOOST_TEST(servers_in(settings) == migrated(R"({"type": "stdio", "args": []})"));
  wrap_claude("exit 1");
  const auto again = install({});
  BOOST_TEST(again.status.success());
  BOOST_TEST(has(again.output, "up to date"));
}

BOOST_AUTO_TEST_CASE(an_old_registration_keeps_all_but_its_command) {
  register_old();
  const auto done = install({}, " Y\r\n");
  BOOST_TEST(done.status.success());
  BOOST_TEST(servers_in(settings) == migrated());
  BOOST_TEST(has(done.output, R"(- codex -m old -c 'a="b c"' --yolo mcp-server)"));
  BOOST_TEST(has(done.output, "stay ignored: --model, --config, --yolo."));
  BOOST_TEST(has(done.output, "TOKEN"));
  BOOST_TEST(!contains(done.output + done.error_output, "hunter2"));
}

BOOST_AUTO_TEST_CASE(nothing_changes_without_a_yes) {
  register_old();
  const std::string before = file_text(settings);
  BOOST_TEST(install({}, "n\n").status.code == 1);
  BOOST_TEST(has(install({}).error_output, "--yes"));
  const auto dry = install({"--dry-run", "--yes"});
  BOOST_TEST(dry.status.success());
  BOOST_TEST(has(dry.output, cat("+ ", shell_word(program), " -m old")));
  BOOST_TEST(file_text(settings) == before);
}

BOOST_AUTO_TEST_CASE(local_and_project_registrations_change_in_their_own_scopes) {
  const std::string servers = cat(R"({"mcpServers": {"codex": )", kOld, "}}");
  write_file(settings, cat(R"({"projects": {")", outside.string(), "\": ", servers, "}}"));
  // Claude Code reads this file in the folders above the project too.
  write_file(home.root / ".mcp.json", servers);
  BOOST_TEST(install({"--yes"}).status.success());
  auto shared = json_object(kOld);
  shared["command"] = "codex-mcp-shim";
  BOOST_TEST(servers_in(home.root / ".mcp.json") == only(shared));
  const auto projects = json_object(file_text(settings)).at("projects");
  BOOST_TEST(projects.at(outside.string()).at("mcpServers") == migrated());
  BOOST_TEST(servers_in(settings).at("codex").at("args").as_array().empty());
}

BOOST_AUTO_TEST_CASE(the_entry_for_a_projects_file_that_is_a_link_is_printed) {
  register_in(outside / "team.json", R"({"command": "codex", "args": ["mcp-server"]})");
  const std::string before = file_text(outside / "team.json");
  fs::create_symlink(outside / "team.json", project / ".mcp.json");
  const auto done = install({"--client", "all", "--yes"});
  BOOST_TEST(done.status.code == 1);
  BOOST_TEST(has(done.output, "the file is a link"));
  BOOST_TEST(json_object(done.output.substr(done.output.find("\n{"))).at("mcpServers") ==
             only(json_object(R"({"command": "codex-mcp-shim", "args": []})")));
  BOOST_TEST(file_text(outside / "team.json") == before);
}

BOOST_AUTO_TEST_CASE(members_that_claudes_command_would_drop_are_kept) {
  constexpr std::string_view kEntry = R"({"command": "codex", "args": ["-m", "old", "mcp-server"],
      "cwd": "/tmp", "disabled": true, "description": "Ask Ops first."})";
  register_old(kEntry);
  BOOST_TEST(install({"--yes"}).status.success());
  BOOST_TEST(servers_in(settings) == migrated(kEntry));
}

BOOST_AUTO_TEST_CASE(a_change_for_a_subfolder_or_a_link_leaves_the_repositorys_entry) {
  const auto top = outside / "top";
  fs::create_directories(top / "sub");
  fs::create_directory_symlink(top, outside / "link");
  BOOST_REQUIRE(run({.flags = {"-c", R"(git init -q "$0")", top.string()}, .program = "/bin/sh"})
                    .status.success());
  const auto member = [](const fs::path& folder, std::string_view command) {
    return cat("\"", folder.string(), R"(": {"mcpServers": {"codex": {"command": ")", command,
               "\"}}}");
  };
  write_file(settings,
             cat(R"({"projects": {)", member(top, "other"), ",", member(top / "sub", program), ",",
                 member(outside / "link", program), "}}"));
  BOOST_TEST(shim({"uninstall", "--yes"}).status.success());
  BOOST_TEST(!has(file_text(settings), program));
  BOOST_TEST(has(file_text(settings), member(top, "other")));
}

BOOST_AUTO_TEST_CASE(a_failure_at_any_step_leaves_the_old_registration) {
  for (const char* step :
       {"add-json*", "remove\\ codex\\ ", "add-json\\ codex\\ *codex-mcp-shim*"}) {
    BOOST_TEST_CONTEXT(step) {
      register_old();
      wrap_claude(cat(R"(case "$2 $6 $7" in )", step, ") echo disk full >&2; exit 1;; esac"));
      const auto failed = install({"--yes"});
      BOOST_TEST(failed.status.code == 1);
      BOOST_TEST(has(failed.error_output, "disk full"));
      BOOST_TEST(servers_in(settings) == only(json_object(kOld)));
    }
  }
}

BOOST_AUTO_TEST_CASE(nothing_is_lost_even_if_the_old_one_cannot_be_put_back) {
  register_old();
  wrap_claude(R"([ "$2 $6" != "add-json codex" ] || exit 1)");
  const auto failed = install({"--yes"});
  const auto left = servers_in(settings).as_object();
  BOOST_REQUIRE(left.size() == 1U);
  BOOST_TEST(has(failed.error_output, left.begin()->key()));
  BOOST_TEST(left.begin()->value() == migrated().at("codex"));
}

BOOST_AUTO_TEST_CASE(a_registration_that_works_is_not_given_up_for_a_codex_that_is_too_old) {
  const auto old = codex_program("0.153.4");
  const std::string entry = cat(R"({"command": ")", old.string(), R"(", "args": ["mcp-server"]})");
  register_old(entry);
  const auto refused = install({"--yes"});
  BOOST_TEST(refused.status.code == 1);
  BOOST_TEST(has(refused.output, "is Codex 0.153.4"));
  BOOST_TEST(servers_in(settings) == only(json_object(entry)));
  BOOST_TEST(install({"--yes", "--codex-bin", codex_program().string()}).status.success());
}

BOOST_AUTO_TEST_CASE(no_entry_is_written_that_would_find_no_usable_codex) {
  register_old(R"({"command": "npx", "args": ["-y", "@openai/codex@0.153.4", "mcp-server"]})");
  const std::string before = file_text(settings);
  const auto refused = [&](std::string_view why) {
    for (const char* client : {"claude", "cursor"}) {
      const auto done = install({"--yes", "--client", client});
      BOOST_TEST(done.status.code == 1);
      BOOST_TEST(has(done.output, why));
    }
    BOOST_TEST(file_text(settings) == before);
    BOOST_TEST(!os::path_exists(user_home / ".cursor"));
  };
  write_script(bin / "codex", "echo codex-cli 0.153.4");
  refused("is Codex 0.153.4");
  write_script(bin / "codex", "exit 1");
  refused("does not run");
  fs::remove(bin / "codex");
  refused("Codex was not found");

  write_script(user_home / "Applications/ChatGPT.app/Contents/Resources/codex-cli/bin/codex",
               "echo codex-cli 0.177.4");
  BOOST_TEST(has(install({"--dry-run"}).output, cat("+ ", shell_word(program), "\n")));
}

BOOST_AUTO_TEST_CASE(a_package_runner_and_a_needless_old_word_are_dropped) {
  for (const char* entry :
       {R"({"command": "npx", "args": ["-y", "@openai/codex@0.153.4", "mcp-server"]})",
        R"({"command": "cmd", "args": ["/C", "C:\\npm\\Codex.cmd", "mcp-server"]})",
        R"({"command": "codex", "args": ["mcp"]})",
        R"({"command": "/moved/codex-mcp-shim", "args": ["mcp-server"]})"}) {
    register_old(entry);
    BOOST_TEST(has(install({"--dry-run"}).output, cat("+ ", shell_word(program), "\n")));
  }
}

BOOST_AUTO_TEST_CASE(another_server_or_a_damaged_file_is_left_alone) {
  for (const char* entry : {R"({"command": "docker", "args": ["run", "codex", "mcp-server"]})",
                            R"({"command": "codex", "args": ["--unheard-of", "mcp-server"]})",
                            R"({"command": "codex", "args": ["app-server"]})",
                            R"({"command": "/opt/codex.sh", "args": ["mcp-server"]})",
                            R"({"type": "http", "url": "http://127.0.0.1/mcp"})", "{"}) {
    register_old(entry);
    const std::string before = file_text(settings);
    BOOST_TEST(install({"--yes"}).status.code == 1, entry);
    BOOST_TEST(file_text(settings) == before);
  }
}

BOOST_AUTO_TEST_CASE(other_clients_get_an_entry_to_paste) {
  use_real_codex();
  const std::string real = (bin / "codex").string();
  const auto printed = install({"--client", "JSON"});
  BOOST_TEST(json_object(printed.output).at("mcpServers") ==
             migrated(cat(R"({"type": "stdio", "args": ["--codex-bin", ")", real,
                          R"("], "env": {"CODEX_HOME": ")", home.codex_home.string(), "\"}}")));
  BOOST_TEST(!os::path_exists(settings));
  BOOST_TEST(install({"--client", "other"}).status.code == 2);
  const auto no_claude = run({.flags = {"install"}, .env = {{"PATH", outside.string()}}});
  BOOST_TEST(has(no_claude.output, "`claude` was not found"));
}

BOOST_AUTO_TEST_CASE(a_codex_named_by_its_path_stays_the_one_that_runs) {
  const std::string named = codex_program("0.154.0").string();
  register_old(cat(R"({"command": ")", named, R"(", "args": ["mcp-server"]})"));
  BOOST_TEST(has(install({"--dry-run"}).output, cat(" --codex-bin ", named, "\n")));
}

BOOST_AUTO_TEST_CASE(an_old_server_under_another_name_keeps_that_name) {
  write_file(settings, cat(R"({"mcpServers": {"gpt": )", kOld, R"(, "other": {"command": "x"}}})"));
  const auto done = install({"--yes"});
  BOOST_TEST(done.status.success());
  BOOST_TEST(!has(done.output, "other"));
  BOOST_TEST(servers_in(settings).at("gpt") == migrated().at("codex"));
  BOOST_TEST(servers_in(settings).as_object().size() == 2U);
}

BOOST_AUTO_TEST_CASE(no_secret_in_the_arguments_is_shown) {
  register_old(R"({"command": "codex", "args": ["-c", "mcp_servers.a.env.ANY='hunter2'", "-c",
      "a.password='it hunter2'", "-c", "b.url='http://127.0.0.1/hunter2hunter2hunter2'", "mcp-server"]})");
  const auto shown = install({"--dry-run"});
  BOOST_TEST(has(shown.output, "a.env.ANY=***"));
  BOOST_TEST(!has(shown.output, "hunter2"));
}

BOOST_AUTO_TEST_CASE(the_toolsets_can_be_chosen_and_changed) {
  BOOST_TEST(install({"--tools", "Legacy, jobs"}).status.success());
  BOOST_TEST(to_json(servers_in(settings).at("codex").at("args")) ==
             R"(["--tools","legacy,jobs"])");
  BOOST_TEST(install({"--tools=review", "--yes"}).status.success());
  BOOST_TEST(to_json(servers_in(settings).at("codex").at("args")) == R"(["--tools","review"])");
}

BOOST_AUTO_TEST_CASE(uninstall_removes_our_entry_from_the_file_that_claude_uses) {
  const auto other_settings = user_home / ".claude/.config.json";
  write_file(other_settings, cat(R"({"mcpServers": {"other": {"command": "x"}, "codex": )",
                                 to_json(migrated().at("codex")), "}}"));
  BOOST_TEST(shim({"uninstall"}, "n\n").status.code == 1);
  BOOST_TEST(shim({"uninstall"}, "y\n").status.success());
  BOOST_TEST(to_json(servers_in(other_settings)) == R"({"other":{"command":"x"}})");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace shim::test
