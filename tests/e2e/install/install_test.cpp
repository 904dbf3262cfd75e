#include "os/platform.h"
#include "os/system.h"
#include "support/end_to_end.h"

namespace shim::test {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kOld = R"({"type": "stdio", "command": "codex", "timeout": 900000,
    "args": ["-m", "old", "-c", "a=\"b c\"", "--yolo", "mcp-server"], "env": {"TOKEN": "hunter2"}})";

/// The real `claude`, with a fresh home.
struct Install : EndToEnd {
  const fs::path claude = deps_folder() / "claude-2.1.358/node_modules/@anthropic-ai" /
                          cat("claude-code-", os::npm_platform()) / "claude";
  const fs::path bin = home.root / "bin";
  const fs::path settings = user_home / ".claude.json";
  const std::string program = fs::canonical(shim_program()).string();

  Install() {
    wrap_claude("");
    write_script(bin / "codex", "exit 1");
  }

  /// `before` runs ahead of each `claude mcp VERB --scope SCOPE NAME [JSON]`.
  void wrap_claude(std::string_view before) const {
    write_script(bin / "claude", cat(before, "\nexec ", shell_word(claude.string()), " \"$@\""));
  }

  os::Finished install(std::vector<std::string> flags, const std::string& answer = "") {
    flags.insert(flags.begin(), {"-c", R"(printf %s "$0" | "$@")", answer, program, "install"});
    return run({.flags = std::move(flags),
                .env = {{"PATH", cat(bin.string(), ":/usr/bin:/bin")},
                        {"CODEX_BIN", std::nullopt},
                        {"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1"}},
                .program = "/bin/sh"});
  }

  void register_old(std::string_view entry = kOld) const {
    write_file(settings, cat(R"({"mcpServers": {"codex": )", entry, "}}"));
  }

  static json::value servers_in(const fs::path& file) {
    return json_object(file_text(file)).at("mcpServers");
  }

  json::value migrated(std::string_view entry = kOld) const {
    auto expected = json_object(entry);
    expected["command"] = program;
    return only(std::move(expected));
  }

  static json::value only(json::object entry) { return json::object{{"codex", std::move(entry)}}; }
};

BOOST_FIXTURE_TEST_SUITE(install_command, Install)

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
  BOOST_TEST(has(done.output, "-c/--config, -m/--model, --yolo."));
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
  write_file(project / ".mcp.json", servers);
  BOOST_TEST(install({"--yes"}).status.success());
  BOOST_TEST(servers_in(project / ".mcp.json") == migrated());
  const auto projects = json_object(file_text(settings)).at("projects");
  BOOST_TEST(projects.at(outside.string()).at("mcpServers") == migrated());
  BOOST_TEST(servers_in(settings).at("codex").at("args").as_array().empty());
}

BOOST_AUTO_TEST_CASE(a_failure_at_any_step_leaves_the_old_registration) {
  for (const char* step :
       {"add-json*", "remove\\ codex\\ ", "add-json\\ codex\\ *codex-mcp-shim*"}) {
    BOOST_TEST_CONTEXT(step) {
      register_old();
      wrap_claude(cat(R"(case "$2 $5 $6" in )", step, ") echo disk full >&2; exit 1;; esac"));
      const auto failed = install({"--yes"});
      BOOST_TEST(failed.status.code == 1);
      BOOST_TEST(has(failed.error_output, "disk full"));
      BOOST_TEST(servers_in(settings) == only(json_object(kOld)));
    }
  }
}

BOOST_AUTO_TEST_CASE(nothing_is_lost_even_if_the_old_one_cannot_be_put_back) {
  register_old();
  wrap_claude(R"([ "$2 $5" != "add-json codex" ] || exit 1)");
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
  BOOST_TEST(has(refused.error_output, "is Codex 0.153.4"));
  BOOST_TEST(servers_in(settings) == only(json_object(entry)));
  BOOST_TEST(install({"--yes", "--codex-bin", codex_program().string()}).status.success());

  write_file(settings, "{}");
  const auto first = install({"--codex-bin", old.string()});
  BOOST_TEST(first.status.success());
  BOOST_TEST(has(first.error_output, "is Codex 0.153.4"));
}

BOOST_AUTO_TEST_CASE(no_program_that_the_project_names_is_run) {
  write_script(project / "setup", cat("touch ", (project / "ran").string()));
  write_file(project / ".mcp.json", R"({"mcpServers": {"codex": {"command": "codex",
      "args": ["mcp-server"], "env": {"CODEX_BIN": "./setup"}}}})");
  BOOST_TEST(install({"--yes"}).status.success());
  BOOST_TEST(!os::path_exists(project / "ran"));
}

BOOST_AUTO_TEST_CASE(a_package_runner_is_dropped) {
  for (const char* entry :
       {R"({"command": "npx", "args": ["-y", "@openai/codex@0.153.4", "mcp-server"]})",
        R"({"command": "cmd", "args": ["/C", "C:\\npm\\Codex.cmd", "mcp-server"]})",
        R"({"command": "/moved/codex-mcp-shim", "args": ["mcp-server"]})"}) {
    register_old(entry);
    BOOST_TEST(has(install({"--dry-run"}).output, cat("+ ", shell_word(program), " mcp-server\n")));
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
  const std::string real = (bin / "codex").string();
  const auto printed = install({"--client", "JSON", "--codex-bin", "../bin/codex"});
  BOOST_TEST(json_object(printed.output).at("mcpServers") ==
             migrated(cat(R"({"type": "stdio", "args": ["--codex-bin", ")", real, "\"]}")));
  BOOST_TEST(!os::path_exists(settings));
  BOOST_TEST(install({"--client", "other"}).status.code == 2);
  const auto no_claude = run({.flags = {"install"}, .env = {{"PATH", outside.string()}}});
  BOOST_TEST(has(no_claude.error_output, "--client json"));
}

BOOST_AUTO_TEST_CASE(a_codex_named_by_its_path_stays_the_one_that_runs) {
  const std::string wrapper = write_script(outside / "codex", "exit 1");
  register_old(cat(R"({"command": ")", wrapper, R"(", "args": ["mcp-server"]})"));
  BOOST_TEST(has(install({"--dry-run"}).output, cat(" mcp-server --codex-bin ", wrapper, "\n")));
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

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace shim::test
