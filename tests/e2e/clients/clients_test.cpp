// The official MCP clients drive the binary. drive.mjs holds the checks, and this the model's part.

#include "os/system.h"
#include "support/end_to_end.h"

namespace shim::test {
namespace {

using namespace script;

struct RealClient : EndToEnd {
  void drive(const std::string& client) {
    const Run escalated{"echo yes >>made", "to write a file"};
    model.on("escalate", {escalated, Say{"done"}});
    model.on("insist", Script(12, escalated));
    model.on("wait", {Say{"so far"}, Hold{}});
    model.on("fail", {Fail{}});

    // Node looks for packages beside the script.
    std::filesystem::copy(source_folder() / "tests/e2e/clients/drive.mjs", user_home);
    std::filesystem::create_directory_symlink(deps_folder() / "mcp-clients/node_modules",
                                              user_home / "node_modules");
    const auto finished = run({.flags = {user_home / "drive.mjs", client, shim_program()},
                               .program = os::find_on_path("node").at(0)});
    BOOST_TEST(finished.status.success(), finished.error_output);
    BOOST_TEST(has(finished.output, "all passed"));
  }
};

BOOST_FIXTURE_TEST_SUITE(clients, RealClient)

BOOST_AUTO_TEST_CASE(sdk_1) { drive("sdk"); }

BOOST_AUTO_TEST_CASE(client_2_falls_back_to_the_handshake) { drive("client"); }

BOOST_AUTO_TEST_CASE(client_2_goes_stateless_with_discover) { drive("stateless"); }

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace shim::test
