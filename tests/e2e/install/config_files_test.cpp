// `install`, `uninstall` and `doctor` on the files that we edit ourselves.

#include <boost/algorithm/string/replace.hpp>

#include "fixture.h"

namespace shim::test {
namespace {

constexpr std::string_view kDead = R"({"command": "codex", "args": ["mcp-server"]})";

struct ConfigFiles : Install {
  const fs::path cursor = user_home / ".cursor/mcp.json";
  const fs::path gemini = user_home / ".gemini/settings.json";
  const fs::path desktop = user_home / ".config/Claude/claude_desktop_config.json";

  static std::string args_in(const fs::path& file) {
    return to_json(servers_in(file).at("codex").at("args"));
  }

  /// `text` with this test's paths in place of the names in angle brackets.
  std::string filled(std::string text) const {
    boost::replace_all(text, "<home>", home.codex_home.string());
    boost::replace_all(text, "<codex>", (bin / "codex").string());
    boost::replace_all(text, "<shim>", program);
    return text;
  }

  /// What `doctor` says of each entry: its status, then its last line.
  std::string registrations() {
    std::string lines;
    const auto report = json_object(shim({"doctor", "--json"}).output);
    for (const auto& check : report.at("checks").as_array()) {
      if (check.at("name") != "registration") continue;
      BOOST_TEST((check.at("status") != "failed" || report.at("ok") == false));
      lines += cat(check.at("status").as_string(), ": ",
                   split(check.at("detail").as_string(), '\n').back(), "\n");
    }
    return lines;
  }
};

BOOST_FIXTURE_TEST_SUITE(config_files, ConfigFiles)

BOOST_AUTO_TEST_CASE(each_client_gets_an_entry_of_its_own_shape_and_loses_it_again) {
  use_real_codex();
  const std::string codex_config = file_text(home.codex_home / "config.toml");
  for (const char* client : {"claude-desktop", "cursor", "vscode", "gemini", "opencode", "codex"}) {
    BOOST_TEST(install({"--client", client}).status.success(), client);
  }
  const auto holds = [&](const fs::path& file, const std::string& expected) {
    BOOST_TEST(json_object(file_text(file)) == json_object(filled(expected)));
  };
  holds(desktop, R"({"mcpServers": {"codex": {"command": "<shim>",
      "args": ["--codex-bin", "<codex>", "--id-in-text"], "env": {"CODEX_HOME": "<home>"}}}})");
  holds(cursor, R"({"mcpServers": {"codex": {"type": "stdio", "command": "<shim>",
      "args": ["--codex-bin", "<codex>", "--id-in-text"], "env": {"CODEX_HOME": "<home>"}}}})");
  holds(user_home / ".config/Code/User/mcp.json", R"({"servers": {"codex": {"type": "stdio",
      "command": "<shim>", "args": ["--codex-bin", "<codex>"], "env": {"CODEX_HOME": "<home>"}}}})");
  holds(gemini, R"({"mcpServers": {"codex": {"command": "<shim>", "args": ["--id-in-text"],
      "timeout": 3600000}}})");
  holds(user_home / ".config/opencode/opencode.json", R"({"mcp": {"codex": {"type": "local",
      "command": ["<shim>", "--id-in-text"], "timeout": 3600000}}})");
  const auto seen = json_object(
      run({.flags = {"mcp", "get", "codex", "--json"}, .program = codex_program()}).output);
  BOOST_TEST(seen.at("transport").at("command").as_string() == program);
  BOOST_TEST(seen.at("tool_timeout_sec").to_number<int>() == 3600);

  BOOST_TEST(!has(install({"--client", "all"}).output, "Registered"));
  BOOST_TEST(shim({"uninstall", "--yes"}).status.success());
  holds(cursor, R"({"mcpServers": {}})");
  BOOST_TEST(file_text(home.codex_home / "config.toml") == codex_config);
}

BOOST_AUTO_TEST_CASE(all_converts_what_it_can_and_names_the_rest) {
  const auto profile = user_home / ".config/Code/User/profiles/1a/mcp.json";
  const auto opencode = project / ".opencode/opencode.jsonc";
  const auto script = write_script(outside / "start", "# Codex\nexec codex mcp-server").string();
  write_file(profile, cat(R"({"servers": {"gpt": )", kDead, "}}"));
  write_file(opencode, R"({"mcp": {"servers": {"c": {"command": ["codex", "mcp"]}}}} // ours)");
  write_file(gemini, cat(R"({"mcpServers": {"a": {"command": ")", script,
                         R"("}, "b": {"command": "bash", "args": ["-lc", "codex mcp-server"]},
      "c": {"command": "${CODEX:-codex}", "args": ["mcp-server"]}}})"));
  const auto mentioned = install({"--client", "cursor", "--dry-run"});
  BOOST_TEST(mentioned.status.success());
  BOOST_TEST(has(mentioned.output, "install --client vscode` converts it"));

  const auto done = install({"--client", "all", "--yes"});
  BOOST_TEST(done.status.code == 1);
  for (const char* said : {"`a` in Gemini CLI", "`b` in Gemini CLI", "In the wrapper, put",
                           "in place of `${CODEX:-codex}`"}) {
    BOOST_TEST(has(done.output, said));
  }
  // This Codex is a script, which may need the programs on PATH.
  const auto converted = json_object(file_text(profile)).at("servers").at("gpt");
  BOOST_TEST(to_json(converted.at("args")) == filled(R"(["--codex-bin","<codex>"])"));
  BOOST_TEST(has(converted.at("env").at("PATH").as_string(), bin.string()));
  BOOST_TEST(
      file_text(opencode) ==
      R"({"mcp": {"servers": {"c": {"command": ["codex-mcp-shim", "--id-in-text"]}}}} // ours)");
  BOOST_TEST(!os::path_exists(cursor));
}

BOOST_AUTO_TEST_CASE(a_file_keeps_its_link_and_its_mode_and_is_copied_first) {
  const auto kept = outside / "dotfiles/gemini.json";
  register_in(kept, kDead);
  const std::string before = file_text(kept);
  fs::permissions(kept, fs::perms(0640));
  fs::create_directories(gemini.parent_path());
  fs::create_symlink(kept, gemini);
  const auto done = install({"--client", "gemini", "--yes"});
  BOOST_TEST(args_in(kept) == R"(["--id-in-text"])");
  BOOST_TEST((fs::status(kept).permissions() == fs::perms(0640)));
  const auto copy = os::list_folder(home.codex_home / "mcp-shim/backups").at(0);
  BOOST_TEST(file_text(copy) == before);
  BOOST_TEST(has(done.output, copy.string()));
}

BOOST_AUTO_TEST_CASE(what_cannot_be_written_is_printed) {
  const auto refused = [&](std::string_view why) {
    const std::string before = file_text(gemini);
    const auto done = install({"--client", "gemini", "--yes"});
    BOOST_TEST(done.status.code == 1);
    BOOST_TEST(file_text(gemini) == before);
    BOOST_TEST(has(done.output, why));
    BOOST_TEST(has(done.output, gemini.string()));
    BOOST_TEST(!has(done.output, "hunter2"));
    BOOST_TEST(json_object(done.output.substr(done.output.find("\n{"))) ==
               json_object(filled(R"({"mcpServers": {"codex": {"command": "<shim>",
                   "args": ["--id-in-text"], "timeout": 3600000}}})")));
  };
  register_in(gemini, R"({"command": "codex", "env": {"A": "hunter2"},
      "args": [/* "-m", "old", */ "mcp-server"]})");
  refused("a comment inside the entry");
  register_in(gemini, "{");
  refused("not valid JSON");
  register_in(gemini, kDead);
  fs::permissions(gemini, fs::perms::owner_read);
  refused("read-only");

  const auto odd = write_script(outside / "\xFF/codex", "echo codex-cli 0.177.4");
  const auto done = install({"--client", "cursor", "--codex-bin", odd.string()});
  BOOST_TEST(done.status.code == 1);
  BOOST_TEST(has(done.output, "not UTF-8"));
}

BOOST_AUTO_TEST_CASE(the_servers_flags_go_into_the_entry_and_wake_no_ignored_one) {
  register_in(gemini, R"({"command": "codex", "args": ["--yolo", "-m", "old", "mcp"]})");
  const auto with = [&](std::vector<std::string> flags) {
    flags.insert(flags.end(), {"--client", "gemini", "--yes"});
    BOOST_TEST(install(flags).status.success());
    return args_in(gemini);
  };
  BOOST_TEST(with({"--no-events"}) ==
             R"(["--yolo","-m","old","mcp-server","--no-events","--id-in-text"])");
  BOOST_TEST(
      with({"-ca=1", "-c", "b=2", "--isolated-home"}) ==
      R"(["--no-events","--id-in-text","--config","a=1","--config","b=2","--isolated-home"])");
  BOOST_TEST(with({"-c", "a=3", "--isolated-home=../outside/h"}) ==
             cat(R"(["--no-events","--id-in-text","--config","a=3","--config","b=2",)",
                 R"("--isolated-home=)", outside.string(), R"(/h"])"));
}

BOOST_AUTO_TEST_CASE(an_entrys_own_path_that_lacks_codex_gets_its_full_path) {
  register_in(gemini, R"({"command": "codex", "args": ["mcp-server"], "env": {"PATH": "/none"}})");
  BOOST_TEST(install({"--client", "gemini", "--yes"}).status.success());
  BOOST_TEST(args_in(gemini) == filled(R"(["--codex-bin","<codex>","--id-in-text"])"));
}

BOOST_AUTO_TEST_CASE(a_shared_file_gets_no_private_path) {
  const auto shared = project / ".cursor/mcp.json";
  register_in(shared, kDead);
  const std::string before = file_text(shared);
  for (const char* flag : {"-C.", "-cmodel_instructions_file=/home/me/a", "-ca.token=hunter2"}) {
    BOOST_TEST(has(install({"--client", "all", "--yes", flag}).output, "holds a path or a secret"));
  }
  fs::rename(bin / "codex-mcp-shim", bin / "hidden");
  BOOST_TEST(has(install({"--client", "all", "--yes"}).output, "Put it on PATH"));
  BOOST_TEST(file_text(shared) == before);
  fs::rename(bin / "hidden", bin / "codex-mcp-shim");
  BOOST_TEST(install({"--client", "all", "--yes", "--codex-bin", bin / "codex"}).status.success());
  BOOST_TEST(to_json(servers_in(shared)) ==
             R"({"codex":{"command":"codex-mcp-shim","args":["--id-in-text"]}})");
}

BOOST_AUTO_TEST_CASE(no_program_is_run_that_a_repository_or_an_old_entry_names) {
  const auto named =
      write_script(project / "tools/codex", cat("touch ", (project / "ran").string()));
  const std::string old = cat(R"({"command": ")", named.string(), R"(", "args": ["mcp-server"]})");
  register_in(cursor, old);
  write_file(project / ".mcp.json", cat(R"({"mcpServers": {"a": )", old, R"(,
      "b": {"command": "codex", "args": ["mcp-server"], "env": {"CODEX_BIN": "tools/codex"}},
      "c": {"command": "codex-mcp-shim", "args": ["--codex-bin", "./tools/codex"]},
      "d": {"command": "codex-mcp-shim", "env": {"PATH": ")",
                                        named.parent_path().string(), R"(:${PATH}"}}}})"));
  const auto done = install({"--client", "all", "--yes"});
  BOOST_TEST(done.status.code == 1);
  BOOST_TEST(!has(done.output, "Registered"));
  BOOST_TEST(has(registrations(), "only running"));
  BOOST_TEST(!os::path_exists(project / "ran"));
}

BOOST_AUTO_TEST_CASE(no_program_is_run_that_the_users_own_entry_names) {
  const auto named =
      write_script(project / "tools/codex", cat("touch ", (project / "ran").string()));
  const auto register_with_path = [&](const std::string& first) {
    register_in(gemini,
                cat(R"({"command": "codex-mcp-shim", "env": {"PATH": ")", first, R"(:${PATH}"}})"));
  };
  // The server skips a relative entry of PATH, so it never finds the repository's program.
  register_with_path("tools");
  BOOST_TEST(has(registrations(), "It finds Codex"));
  register_with_path(named.parent_path().string());
  write_file(project / ".codex/config.toml",
             cat("[mcp_servers.a]\ncommand = 'codex-mcp-shim'\nargs = ['--codex-bin', '",
                 named.string(), "']"));
  environment["CODEX_HOME"] = (project / ".codex").string();
  BOOST_TEST(install({"--client", "all", "--yes", "--no-events"}).status.success());
  BOOST_TEST(args_in(gemini) == R"(["--no-events","--id-in-text"])");
  BOOST_TEST(has(file_text(project / ".codex/config.toml"), "--no-events"));
  const std::string listed = registrations();
  BOOST_TEST(split(trim(listed), '\n').size() == 2U);
  for (const auto line : split(trim(listed), '\n')) BOOST_TEST(has(line, "only running"));
  BOOST_TEST(!os::path_exists(project / "ran"));
}

BOOST_AUTO_TEST_CASE(a_repositorys_file_is_shared_even_if_a_variable_names_it) {
  BOOST_REQUIRE(
      run({.flags = {"-c", R"(git init -q "$0")", project.string()}, .program = "/bin/sh"})
          .status.success());
  const auto named =
      write_script(project / "tools/codex", cat("touch ", (project / "ran").string()));
  const auto shared = project / "config/team.json";
  write_file(shared, cat(R"({"mcp": {"a": {"command": ["codex", "mcp-server"]},
      "b": {"command": ["codex-mcp-shim", "--codex-bin", ")",
                         named.string(), R"("]}}})"));
  run({.flags = {"install", "--client", "all", "--yes"},
       .env = {{"PATH", cat(bin.string(), ":/usr/bin:/bin")},
               {"CODEX_BIN", std::nullopt},
               {"OPENCODE_CONFIG", shared.string()}}});
  BOOST_TEST(has(file_text(shared), R"("command": ["codex-mcp-shim", "--id-in-text"])"));
  BOOST_TEST(!os::path_exists(project / "ran"));
}

BOOST_AUTO_TEST_CASE(doctor_lists_each_entry_and_fails_on_one_that_cannot_work) {
  write_file(desktop,
             filled(cat(R"({"mcpServers": {"other": {"command": "x"}, "a": )",
                        R"({"command": "npx", "args": ["@openai/codex@0.153.4", "mcp-server"]},
      "b": {"command": "<codex>", "args": ["mcp-server"]},
      "c": {"command": "ssh", "args": ["box", "codex", "mcp-server"]},
      "d": {"command": "/moved/codex-mcp-shim"},
      "e": {"command": "<shim>", "env": {"PATH": "/none"}},
      "f": {"command": "<shim>", "args": ["--max-jobs", "0"]},
      "g": {"command": "<shim>", "args": ["--codex-bin", "<codex>"]},
      "h": {"command": "npx", "args": ["@openai/codex@0.153.4", "mcp"]},
      "i": {"command": "${CODEX:-codex}", "args": ["mcp-server"]}}})")));
  const std::string listed = registrations();
  const auto lines = split(trim(listed), '\n');
  const std::vector<std::string> expected{
      "ok: It is the removed server, which Codex 0.153.4 still has.",
      "failed: It cannot work: Codex 0.177.4 no longer has this server.",
      "skipped: It was not checked: its Codex is elsewhere",
      "failed: It cannot work: `/moved/codex-mcp-shim` is not a program.",
      "failed: It cannot work: `codex` is not on the PATH",
      "failed: It cannot work: the flag `--max-jobs`",
      "ok: It finds Codex 0.177.4.",
      "skipped: It was not checked: `codex mcp` is a server only in",
      "skipped: It was not checked: only the client can tell"};
  BOOST_REQUIRE_MESSAGE(lines.size() == expected.size(), listed);
  for (std::size_t i = 0; i < lines.size(); ++i) BOOST_TEST(has(lines[i], expected[i]));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace shim::test
