#include "install/server_command.h"

#include <boost/test/unit_test.hpp>

#include "base/text.h"

namespace shim::install {
namespace {

using Server = ServerCommand::Server;
using Route = ServerCommand::Route;

ServerCommand recognised(const Words& words) {
  const Client& client = generic_client();
  Entry entry{{.client = &client, .layout = &client.layouts.front()}};
  entry.set_command(words);
  return recognise(entry);
}

void expect(Server server, Route route, const std::vector<Words>& commands) {
  for (const auto& words : commands) {
    const auto found = recognised(words);
    BOOST_TEST((found.server == server && found.route == route), join(words, " "));
  }
}

BOOST_AUTO_TEST_SUITE(server_command)

BOOST_AUTO_TEST_CASE(the_removed_server_is_known_in_each_of_its_forms) {
  expect(Server::kRemoved, Route::kDirect,
         {{"codex", "mcp-server"},
          {"codex", "-m", "x", "mcp"},
          {"codex", "mcp", "-c", "a=b"},
          {"npx", "-y", "@openai/codex@0.153.4", "mcp-server"},
          {"${HOME}/bin/codex", "mcp-server"},
          {"npx", "./bin/codex", "mcp-server"},
          {"cmd", "/C", "C:\\npm\\Codex.cmd", "mcp-server"}});
  expect(Server::kRemoved, Route::kWrapped,
         {{"bash", "-lc", "cd x && exec \"$HOME/bin/codex\" mcp-server 2>log"},
          {"env", "A=b", "codex", "mcp"},
          {"cmd", "/c", "codex mcp-server"},
          {"/opt/codex.sh", "mcp-server"},
          {"sh", "-c", "exec \"${CODEX:-codex}\" -m $CODEX_MODEL mcp-server"}});
  expect(Server::kRemoved, Route::kVariable,
         {{"${CODEX:-codex}", "mcp-server"},
          {"${X:-/usr/bin/codex}", "mcp-server"},
          {"{env:CODEX_BIN}", "mcp"},
          {"cmd", "/c", "%CODEX_PATH%", "mcp-server"}});
  expect(Server::kRemoved, Route::kElsewhere,
         {{"docker", "run", "-i", "image", "codex", "mcp-server"},
          {"sh", "-c", "ssh box codex mcp-server"}});
}

BOOST_AUTO_TEST_CASE(ours_and_others_are_told_apart) {
  expect(Server::kOurs, Route::kDirect, {{"/moved/codex-mcp-shim", "mcp-server"}});
  expect(Server::kOurs, Route::kWrapped, {{"sh", "-c", "codex-mcp-shim --tools jobs"}});
  expect(Server::kOurs, Route::kVariable, {{"${SHIM:-codex-mcp-shim}"}});
  expect(Server::kOther, Route::kDirect,
         {{"codex", "app-server"},
          {"codex", "mcp", "list"},
          {"npx", "codex-mcp-server"},
          {"npx", "-y", "@fork/codex@0.9.0", "mcp-server"},
          {"pnpm", "dlx", "github:fork/codex", "mcp-server"},
          {"sh", "-c", "bunx @fork/codex mcp-server"},
          {"${OTHER}", "mcp-server"},
          {"other", "mcp-server"},
          {"other", "--repository", "me/codex-mcp-shim"},
          {"npx"},
          {""}});
}

BOOST_AUTO_TEST_CASE(only_a_version_after_the_package_is_a_pin) {
  BOOST_TEST(recognised({"npx", "@openai/codex@0.153.4", "mcp"}).pinned_version() == "0.153.4");
  BOOST_TEST(recognised({"npx", "@openai/codex@^0.153.4", "mcp"}).pinned_version() == "0.153.4");
  BOOST_TEST(recognised({"npx", "@openai/codex@latest", "mcp"}).pinned_version().empty());
  BOOST_TEST(recognised({"/opt/node@20/bin/codex", "mcp"}).pinned_version().empty());
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace shim::install
