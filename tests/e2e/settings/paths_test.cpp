// Relative paths in settings mean what they do for Codex's own commands, though ours runs in `/`.

#include "support/scenario.h"
#include "support/toy_mcp_server.h"

namespace shim::test {
namespace {

struct Paths : Scenario {
  /// A server that can start only in `folder`.
  static std::string server_in(const std::filesystem::path& folder, std::string_view cwd) {
    toy_mcp_server(folder);
    return cat(
        "mcp_servers.toy = { command = 'sh', args = ['toy-server'], required = true, cwd = '", cwd,
        "' }\n");
  }
};

BOOST_FIXTURE_TEST_SUITE(relative_paths, Paths)

BOOST_AUTO_TEST_CASE(an_mcp_servers_directory_starts_at_the_threads) {
  configure(server_in(outside / "tools", "tools"));
  const auto thread = new_thread({{"cwd", outside.string()}, {"sandbox", "read-only"}});
  BOOST_TEST(has(to_json(last_request().raw), "mcp__toy"));
  restart();
  BOOST_TEST(answers(thread));
  BOOST_TEST(has(to_json(last_request().raw), "mcp__toy"));
  std::filesystem::remove(home.codex_home / "mcp-shim/threads" / cat(thread, ".json"));
  restart();
  BOOST_TEST(answers(thread));
}

BOOST_AUTO_TEST_CASE(a_project_may_change_a_server_that_only_a_profile_defines) {
  configure(cat("[projects.'", project.string(), "']\ntrust_level = 'trusted'"));
  write_file(home.codex_home / "toys.config.toml", server_in(project, "."));
  write_file(project / ".codex/config.toml", "mcp_servers.toy.tool_timeout_sec = 300");
  const auto thread = new_thread({{"profile", "toys"}});
  restart();
  BOOST_TEST(answers(thread));
}

BOOST_AUTO_TEST_CASE(so_does_that_of_a_server_which_a_project_adds_later) {
  configure(cat("[projects.'", project.string(), "']\ntrust_level = 'trusted'"));
  new_thread();
  write_file(project / ".codex/config.toml", server_in(project, "."));
  new_thread();
  BOOST_TEST(has(to_json(last_request().raw), "mcp__toy"));
}

BOOST_AUTO_TEST_CASE(a_flags_file_is_in_our_directory_and_its_writable_root_in_the_threads) {
  write_file(project / "rules.md", "The launcher's");
  write_file(outside / "cache/file", "");
  write_file(outside / "work/file", "");
  start({.flags = {"-c", "model_instructions_file=rules.md", "-c",
                   "sandbox_workspace_write.writable_roots=['../cache']"}});
  const auto thread =
      new_thread({{"cwd", (outside / "work").string()}, {"sandbox", "workspace-write"}});
  BOOST_TEST(last_request().instructions == "The launcher's");
  BOOST_TEST(can_write(thread, outside / "cache"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace shim::test
