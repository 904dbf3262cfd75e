#include "conversation.h"

namespace shim::test {
namespace {

BOOST_FIXTURE_TEST_SUITE(sandbox, Conversation)

BOOST_AUTO_TEST_CASE(each_mode_allows_what_it_says) {
  BOOST_TEST(reach() == "nowhere");
  BOOST_TEST(reach({{"sandbox", "read-only"}}) == "nowhere");
  BOOST_TEST(reach({{"sandbox", "workspace-write"}}) == "project");
  BOOST_TEST(reach({{"sandbox", "danger-full-access"}}) == "anywhere");
}

BOOST_AUTO_TEST_CASE(we_add_no_default_of_our_own) {
  configure("sandbox_mode = \"danger-full-access\"");
  BOOST_TEST(reach() == "anywhere");
  BOOST_TEST(reach({{"sandbox", "read-only"}}) == "nowhere");
}

BOOST_AUTO_TEST_CASE(a_permission_profile_is_a_sandbox_too) {
  const auto under = [&](std::string_view profile) {
    return reach({{"config", json::object{{"default_permissions", profile}}}});
  };
  BOOST_TEST(under(":read-only") == "nowhere");
  BOOST_TEST(under(":workspace") == "project");
  configure("default_permissions = \":read-only\"");
  BOOST_TEST(reach() == "nowhere");
}

BOOST_AUTO_TEST_CASE(the_argument_beats_config_the_profile_and_the_flags) {
  write_profile("wide", "sandbox_mode = \"danger-full-access\"");
  const json::object wide{{"sandbox_mode", "danger-full-access"}};
  start({.flags = {"-s", "workspace-write"}});
  BOOST_TEST(reach() == "project");
  BOOST_TEST(reach({{"profile", "wide"}}) == "anywhere");
  BOOST_TEST(reach({{"config", wide}}) == "anywhere");
  BOOST_TEST(reach({{"sandbox", "read-only"}, {"profile", "wide"}, {"config", wide}}) == "nowhere");
}

BOOST_AUTO_TEST_CASE(config_adds_writable_roots) {
  json::object config;
  config["sandbox_workspace_write.writable_roots"].emplace_array().emplace_back(outside.string());
  BOOST_TEST(reach({{"sandbox", "workspace-write"}, {"config", config}}) == "anywhere");
}

BOOST_AUTO_TEST_CASE(workspace_write_means_the_calls_directory_alone) {
  const auto server_folder = outside;
  start({.directory = server_folder});
  BOOST_TEST(reach({{"sandbox", "workspace-write"}, {"cwd", project.string()}}) == "project");
}

BOOST_AUTO_TEST_CASE(a_reply_never_changes_the_sandbox) {
  const auto id = ask({{"sandbox", "read-only"}}).thread_id();
  const auto result = reply(id, "try to write", json_object(R"({"sandbox": "danger-full-access",
      "config": {"sandbox_mode": "danger-full-access"}})"));
  BOOST_TEST(reach_of(result) == "nowhere");
  BOOST_TEST(has(result.list("warnings"), "sandbox"));
  BOOST_TEST(has(result.list("warnings"), "sandbox_mode"));
}

BOOST_AUTO_TEST_CASE(the_approval_policy_decides_what_is_asked) {
  model.on("escalate", {script::Run{"touch made", "to write"}, script::Say{"went on"}});
  model.on("plain", {script::Run{"touch made"}, script::Say{"went on"}});
  const auto declined = [&](std::string_view prompt, const json::value& policy) {
    const auto result = ask({{"prompt", prompt}, {"approval-policy", policy}});
    BOOST_TEST(result.text() == "went on");
    BOOST_TEST(!os::path_exists(project / "made"));
    return join(result.list("declinedRequests"), " ");
  };
  const std::string asked = "item/commandExecution/requestApproval";
  BOOST_TEST(declined("escalate", nullptr) == asked);
  BOOST_TEST(declined("escalate", "on-request") == asked);
  BOOST_TEST(declined("escalate", "on-failure") == asked);
  BOOST_TEST(declined("escalate", "never") == "");
  BOOST_TEST(declined("plain", "on-request") == "");
  BOOST_TEST(declined("plain", "untrusted") == asked);
}

BOOST_AUTO_TEST_CASE(a_declined_patch_changes_nothing) {
  model.on("edit", {script::Patch{"*** Add File: new.txt\n+text"}, script::Say{"went on"}});
  const auto result = ask({{"prompt", "edit"}});
  BOOST_TEST(join(result.list("declinedRequests"), " ") == "item/fileChange/requestApproval");
  BOOST_TEST(member(result.structured, "changedFiles") == nullptr);
  BOOST_TEST(!os::path_exists(project / "new.txt"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace shim::test
