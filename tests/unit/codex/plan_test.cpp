#include "codex/sandbox/plan.h"

#include "codex/sandbox/policy.h"
#include "support/checks.h"

namespace shim::codex {
namespace {

using test::has;
using test::must;

constexpr const char* kHidesKeys =
    R"({"default_permissions": "mine", "permissions": {"mine": {"extends": ":workspace", "filesystem": {"/keys": "deny"}}}})";
constexpr const char* kListsReads =
    R"({"default_permissions": "mine", "permissions": {"mine": {"filesystem": {"/p": "read"}}}})";

const char* const kListsAnother = R"({"projects": {"/q": {"trust_level": "trusted"}}})";

SandboxContext context_with(std::string_view config, bool listed = false) {
  return {.cwd = "/p",
          .config = must(decode_as<protocol::Config>(must(parse_json(config)))),
          .project_is_listed = listed,
          .has_rules = true,
          .folder_to_deny = "/ours"};
}

NewThread asking(std::string_view mode) {
  NewThread thread{.cwd = "/p"};
  if (!mode.empty()) thread.settings.sandbox = must(parse_sandbox(mode));
  return thread;
}

/// What each step asks for, such as "read-only, then workspace-write".
std::string steps_of(const OrFailure<ThreadPlan>& plan) {
  if (!plan) return plan.error().message;
  const auto mode = std::visit([](const auto& params) { return params.sandbox; }, plan->load);
  const auto* resume = std::get_if<protocol::ThreadResumeParams>(&plan->load);
  const auto* named = plan->overrides.if_contains(kPermissionsSetting);
  std::string steps = "Codex's default";
  if (named != nullptr) steps = cat("profile ", std::string_view(named->as_string()));
  if (resume != nullptr && resume->permissions) steps = cat("profile ", *resume->permissions);
  if (mode) steps = mode->text();
  if (!plan->second_step) return steps;
  const auto& policy = plan->second_step->sandbox_policy;
  return cat(steps, ", then ",
             policy ? cat(mode_of(*policy).text())
                    : cat("profile ", plan->second_step->permissions.value()));
}

ThreadRecord record_of(std::string_view mode, std::optional<std::string> profile = {}) {
  ThreadRecord record{
      .cwd = "/p", .approval = never_ask(), .reviewer = protocol::ApprovalsReviewer::kUser};
  record.sandbox = policy_for(must(parse_sandbox(mode)), {}, "/p");
  if (profile) record.permission_rules = context_with(kHidesKeys).rules({}, *profile);
  record.permission_profile = std::move(profile);
  return record;
}

BOOST_AUTO_TEST_SUITE(plans)

BOOST_AUTO_TEST_CASE(a_start_never_makes_codex_trust_a_project_or_lift_a_read_limit) {
  struct Row {
    const char* config;
    bool listed;
    NewThread asked;
    const char* steps;
  };
  const char* writable = R"({"sandbox_mode": "workspace-write"})";
  NewThread trusting = asking("");
  trusting.settings.config = {{"projects", {{"/p", {{"trust_level", "trusted"}}}}}};
  const std::vector<Row> rows{
      {"{}", false, asking(""), "read-only"},
      {"{}", false, trusting, "Codex's default"},
      {kListsAnother, false, asking(""), "Codex's default"},
      {"{}", false, asking("read-only"), "read-only"},
      {"{}", false, asking("workspace-write"), "read-only, then workspace-write"},
      {"{}", false, asking("danger-full-access"), "read-only, then danger-full-access"},
      {"{}", true, asking("workspace-write"), "workspace-write"},
      {writable, false, asking(""), "read-only, then workspace-write"},
      {writable, false, asking("read-only"), "read-only"},
      {writable, true, asking(""), "Codex's default"},
      {kHidesKeys, false, asking(""), "read-only, then profile mine"},
      {kHidesKeys, false, asking("read-only"), "profile mcp-shim"},
      {kHidesKeys, true, asking("workspace-write"), "profile mcp-shim"},
      // Older releases find no profile of ours in the second step.
      {kHidesKeys, false, asking("workspace-write"), "profile mcp-shim, then workspace-write"},
      {kListsReads, false, asking("workspace-write"), "read-only, then profile mcp-shim"},
      {kHidesKeys, true, asking("danger-full-access"), "danger-full-access"}};
  for (const Row& row : rows) {
    BOOST_TEST_INFO("row " << &row - rows.data());
    BOOST_TEST(steps_of(plan_start(row.asked, context_with(row.config, row.listed))) == row.steps);
  }
}

BOOST_AUTO_TEST_CASE(a_start_waits_for_the_config_if_a_new_default_could_make_it_write_trust) {
  const auto early = [](std::string_view mode, const SandboxContext& context) {
    return plan_start(asking(mode), context)->may_start_early;
  };
  BOOST_TEST(early("", context_with("{}")));
  BOOST_TEST(early("", context_with(kListsAnother, true)));
  BOOST_TEST(early("workspace-write", context_with(kListsAnother)));
  BOOST_TEST(!early("", context_with(kListsAnother)));
  BOOST_TEST(!early("read-only", context_with(kHidesKeys)));
  auto capped = context_with("{}", true);
  capped.ceiling = protocol::SandboxMode::kReadOnly;
  BOOST_TEST(!early("read-only", capped));
}

BOOST_AUTO_TEST_CASE(a_resume_always_names_its_sandbox) {
  struct Row {
    const char* config;
    StoredThread stored;
    std::optional<NewThread> if_unrecorded;
    const char* steps;
  };
  const char* open = R"({"sandbox_mode": "danger-full-access"})";
  ThreadRecord homeless = record_of("workspace-write");
  homeless.cwd = "/gone";
  const std::vector<Row> rows{
      {open, {record_of("read-only")}, {}, "read-only"},
      {open, {record_of("workspace-write")}, asking("danger-full-access"), "workspace-write"},
      {open, {}, {}, "read-only"},
      {open, {}, asking("workspace-write"), "workspace-write"},
      {open, {.unreadable = "it is a newer release's"}, asking("workspace-write"), "read-only"},
      {open, {homeless}, {}, "read-only"},
      {kHidesKeys, {}, {}, "profile mcp-shim"},
      {kHidesKeys, {record_of("workspace-write", "mine")}, {}, "profile mine"},
      {kListsReads,
       {record_of("workspace-write", "mine")},
       {},
       "may be wider than when the thread began"}};
  for (const Row& row : rows) {
    BOOST_TEST_INFO("row " << &row - rows.data());
    const auto plan = plan_resume({"id", row.if_unrecorded}, row.stored, context_with(row.config));
    BOOST_TEST((plan ? steps_of(plan) == row.steps : contains(steps_of(plan), row.steps)),
               steps_of(plan));
  }
}

BOOST_AUTO_TEST_CASE(only_a_thread_whose_settings_a_caller_chose_gets_a_new_record) {
  const auto writes = [](const OldThread& asked, const StoredThread& stored) {
    return std::holds_alternative<ThreadPlan::NewRecord>(
        must(plan_resume(asked, stored, context_with("{}"))).record);
  };
  BOOST_TEST(writes({"id", asking("read-only")}, {}));
  BOOST_TEST(!writes({"id"}, {}));
  BOOST_TEST(!writes({"id", asking("read-only")}, {.unreadable = "it is a newer release's"}));
}

BOOST_AUTO_TEST_CASE(a_thread_that_comes_back_wider_than_planned_is_refused) {
  const auto context = context_with("{}");
  const auto plan = must(plan_resume({"id"}, {record_of("read-only")}, context));
  BOOST_TEST(must(accept({.settings = record_of("read-only")}, plan, context)).recorded);
  const auto wider = accept({.settings = record_of("workspace-write")}, plan, context);
  BOOST_REQUIRE(!wider);
  BOOST_TEST(has(wider.error().message, "which is wider than"));
  ThreadRecord unattended = record_of("read-only");
  unattended.reviewer = protocol::ApprovalsReviewer::parse("auto_review");
  BOOST_TEST(!accept({.settings = unattended}, plan, context));
}

BOOST_AUTO_TEST_CASE(a_plan_keeps_within_the_requirements) {
  struct Row {
    const char* requirements;
    const char* config;
    const char* asked;
    const char* steps;
  };
  const char* only_reads =
      R"({"allowedPermissionProfiles": {":read-only": true}, "defaultPermissions": ":read-only"})";
  const char* both =
      R"({"allowedPermissionProfiles": {":read-only": true, ":workspace": true, "mine": true}})";
  const char* managed =
      R"({"allowedPermissionProfiles": {":read-only": true, ":workspace": true, "it": true}, "defaultPermissions": "it"})";
  const char* only_writes = R"({"allowedPermissionProfiles": {":workspace": true}})";
  const char* modes = R"({"allowedSandboxModes": ["read-only", "workspace-write"]})";
  const char* open = R"({"sandbox_mode": "danger-full-access"})";
  const std::vector<Row> rows{
      // Older releases do not hold a policy in the second step to the list of profiles.
      {only_reads, "{}", "danger-full-access", "profile :read-only"},
      {only_reads, open, "", "profile :read-only"},
      {both, "{}", "read-only", "profile :read-only"},
      {both, "{}", "", "profile :read-only, then profile :workspace"},
      {both, R"({"sandbox_mode": "read-only"})", "", "profile :read-only"},
      {both, "{}", "danger-full-access", "profile :read-only, then profile :workspace"},
      {both, kHidesKeys, "workspace-write", "profile :read-only, then profile mine"},
      {managed, "{}", "workspace-write", "profile :read-only, then profile it"},
      {managed, "{}", "read-only", "profile :read-only"},
      {only_writes, "{}", "read-only",
       "Your administrator's policy for Codex allows no sandbox as narrow as `read-only`."},
      {modes, "{}", "danger-full-access", "read-only, then workspace-write"},
      {modes, open, "", "read-only, then workspace-write"}};
  for (const Row& row : rows) {
    BOOST_TEST_INFO("row " << &row - rows.data());
    auto context = context_with(row.config);
    context.requirements = {
        must(decode_as<protocol::ConfigRequirements>(must(parse_json(row.requirements))))};
    BOOST_TEST(steps_of(plan_start(asking(row.asked), context)) == row.steps);
  }
}

BOOST_AUTO_TEST_CASE(only_a_sandbox_that_denies_a_read_keeps_the_users_rules_from_lifting_it) {
  auto context = context_with("{}");
  context.unattended = true;
  BOOST_TEST(steps_of(plan_start(asking("read-only"), context)) == "profile mcp-shim");
  BOOST_TEST(steps_of(plan_resume({"id"}, {record_of("read-only")}, context)) ==
             "profile mcp-shim");
  BOOST_TEST(steps_of(plan_resume({"id"}, {record_of("workspace-write")}, context)) ==
             "workspace-write");
  context.folder_to_deny.reset();
  BOOST_TEST(has(steps_of(plan_start(asking("read-only"), context)), "must stay in its sandbox"));
}

BOOST_AUTO_TEST_CASE(a_ceiling_lowers_every_default_and_every_old_thread) {
  for (const char* config : {R"({"sandbox_mode": "danger-full-access"})",
                             R"({"default_permissions": ":danger-full-access"})", "{}"}) {
    auto context = context_with(config, true);
    context.has_rules = false;
    for (const char* ceiling : {"read-only", "workspace-write"}) {
      context.ceiling = must(parse_sandbox(ceiling));
      BOOST_TEST(steps_of(plan_start(asking(""), context)) == ceiling);
      BOOST_TEST(steps_of(plan_resume({"id"}, {record_of("danger-full-access")}, context)) ==
                 ceiling);
      BOOST_TEST(steps_of(plan_resume({"id"}, {record_of("read-only")}, context)) == "read-only");
    }
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace shim::codex
