#include "checkup.h"
#include "support/homes.h"

namespace shim::test {
namespace {

BOOST_FIXTURE_TEST_SUITE(doctor, Checkup)

constexpr std::string_view kNeedsLogin = "model_providers.mock.requires_openai_auth = true";

BOOST_AUTO_TEST_CASE(it_reports_a_sound_set_up_and_changes_nothing) {
  write_file(home.codex_home / "rules.md", "Be brief.");
  configure("approval_policy = \"never\"\nmodel_instructions_file = \"rules.md\"");
  const std::string before = snapshot();
  BOOST_TEST(failures({.flags = {"doctor"}}) == "");
  BOOST_TEST(has(told("version"), "codex-mcp-shim"));
  BOOST_TEST(has(told("codex"), codex_release()));
  BOOST_TEST(has(told("codex"), "CODEX_BIN"));
  BOOST_TEST(told("home") == home.codex_home.string());
  BOOST_TEST(has(told("state"), "mcp-shim"));
  BOOST_TEST(has(told("login"), "needs none"));
  BOOST_TEST(has(told("model"), "mock-model"));
  BOOST_TEST(has(told("sandbox"), "read-only"));
  BOOST_TEST(has(told("approval-policy"), "never"));
  BOOST_TEST(has(told("drift"), "0 breaking"));
  BOOST_TEST(has(told("policy"), "no administrator"));
  BOOST_TEST(told("command", "status") == "ok");
  BOOST_TEST(snapshot() == before);
  BOOST_TEST(model.requests.empty());
}

BOOST_AUTO_TEST_CASE(the_flags_beat_the_config) {
  configure("sandbox_mode = \"danger-full-access\"");
  BOOST_TEST(failures({.flags = {"-m", "chosen", "doctor", "-a", "untrusted"}}) == "");
  BOOST_TEST(told("model") == "chosen (from the flags)");
  BOOST_TEST(told("sandbox") == "danger-full-access (from Codex's config)");
  BOOST_TEST(told("approval-policy") == "untrusted (from the flags)");
  BOOST_TEST(failures({.flags = {"doctor", "-m", "stale", "--yolo", "mcp-server"}}) == "");
  BOOST_TEST(has(told("model"), "mock-model"));
}

BOOST_AUTO_TEST_CASE(a_profiles_permissions_and_a_providers_key_variable_are_reported) {
  configure("sandbox_mode = 'read-only'\nmodel_providers.mock.env_key = 'MOCK_KEY'");
  write_file(home.codex_home / "wide.config.toml", "default_permissions = ':danger-full-access'");
  BOOST_TEST(failures({.flags = {"doctor", "-p", "wide"}}) == "");
  BOOST_TEST(has(told("sandbox"), ":danger-full-access"));
  BOOST_TEST(has(told("login"), "MOCK_KEY, which is not set"));
  BOOST_TEST(failures({.flags = {"doctor"}, .env = {{"MOCK_KEY", "hunter2"}}}) == "");
  BOOST_TEST(told("login", "status") == "ok");
  BOOST_TEST(!has(output, "hunter2"));
}

BOOST_AUTO_TEST_CASE(the_defaults_that_it_reports_are_those_that_a_thread_gets) {
  make_repository();
  for (const std::string trust : {"", "trusted", "untrusted"}) {
    configure(trust.empty()
                  ? ""
                  : cat("[projects.'", project.string(), "']\ntrust_level = '", trust, "'"));
    BOOST_TEST(failures({.flags = {"doctor"}}) == "");
    codex({{"prompt", "hello"}});
    const std::string permissions = join(last_request().developer_messages, "\n");
    BOOST_TEST(has(permissions, cat("`sandbox_mode` is `", split(told("sandbox"), ' ')[0], "`")));
    BOOST_TEST(contains(permissions, "unless-trusted") ==
               told("approval-policy").starts_with("untrusted"));
  }
}

BOOST_AUTO_TEST_CASE(what_it_reports_under_a_ceiling_is_what_a_thread_gets) {
  configure("sandbox_mode = 'danger-full-access'");
  for (const std::string policy : {"on-request", "untrusted"}) {
    const std::vector<std::string> flags{"--max-sandbox", "workspace-write", "-a", policy};
    std::vector<std::string> words = flags;
    words.emplace_back("doctor");
    BOOST_TEST(failures({.flags = words}) == "");
    start({.flags = flags});
    codex({{"prompt", "hello"}});
    const std::string permissions = join(last_request().developer_messages, "\n");
    BOOST_TEST(has(permissions, cat("`sandbox_mode` is `", split(told("sandbox"), ' ')[0], "`")));
    BOOST_TEST(told("approval-policy").starts_with("never"));
  }
}

BOOST_AUTO_TEST_CASE(no_program_that_the_config_names_is_run) {
  const auto named = write_script(project / "named", cat("touch ", (project / "ran").string()));
  const std::string path = to_json(json::value(named.string()));
  configure(cat("model_providers.mock.auth.command = ", path, "\nmcp_servers.a.command = ", path,
                "\nnotify = [", path, "]"));
  BOOST_TEST(failures({.flags = {"doctor"}}) == "");
  BOOST_TEST(has(told("login"), "from a command"));
  BOOST_TEST(told("command", "status") == "ok");
  BOOST_TEST(!std::filesystem::exists(project / "ran"));
}

BOOST_AUTO_TEST_CASE(a_missing_login_comes_with_its_command) {
  configure(kNeedsLogin);
  BOOST_TEST(failures({.flags = {"doctor"}}) == "");
  BOOST_TEST(told("login", "status") == "skipped");

  configure(provider_that_needs_login(*this));
  const auto finished = run({.flags = {"doctor"}});
  BOOST_TEST(finished.status.code == 1);
  BOOST_TEST(has(finished.output, "failed   login"));
  BOOST_TEST(has(finished.output, "codex_tap login\n"));
  BOOST_TEST(!has(finished.output, "\x1b"));
}

BOOST_AUTO_TEST_CASE(a_business_policy_and_a_dead_login_are_reported) {
  ChatGpt& chatgpt = use_chatgpt(*this, R"(allowed_approval_policies = ["on-request"]
default_permissions = ":read-only"
allowed_permission_profiles = {":read-only" = true})");
  BOOST_TEST(failures({.flags = {"doctor"}}) == "");
  BOOST_TEST(told("login") == "logged in with ChatGPT");
  BOOST_TEST(has(told("policy"), "allowed permission profiles: :read-only"));
  BOOST_TEST(has(told("policy"), "allowed approval policies: on-request"));
  BOOST_TEST(has(told("sandbox"), "as far as the policy allows"));
  // The renewed tokens must be in the user's home, since the old ones work no more.
  BOOST_TEST(has(file_text(home.codex_home / "auth.json"), cat("refresh-", 1 + chatgpt.refreshes)));

  chatgpt.revoke_login();
  BOOST_TEST(has(failures({.flags = {"doctor"}}), "login"));
  BOOST_TEST(has(told("login"), "revoked"));
  BOOST_TEST(told("login", "remedy").ends_with(" login"));
}

BOOST_AUTO_TEST_CASE(a_sandbox_that_cannot_start_is_named) {
  write_script(home.root / "bin/bwrap",
               R"([ "$1" != --help ] || exec echo --argv0 --perms --as-pid-1 --ro-bind-fd
echo "bwrap: No permissions to create new namespace" >&2; exit 1)");
  environment["PATH"] = cat((home.root / "bin").string(), ":/usr/bin:/bin");
  BOOST_TEST(failures({.flags = {"doctor"}}) == "command");
  BOOST_TEST(has(told("command"), "No permissions to create new namespace"));
}

BOOST_AUTO_TEST_CASE(no_part_of_a_key_is_printed) {
  configure(cat(kNeedsLogin, "\nmodel_providers.mock.http_headers.X-Key = \"hunter2\""));
  write_file(home.codex_home / "auth.json", R"({"OPENAI_API_KEY": "sk-qqqqq0123456789zzzzz"})");
  const std::string before = snapshot();
  BOOST_TEST(failures({.flags = {"doctor"}}) == "");
  BOOST_TEST(told("login") == "logged in with an API key");
  for (const char* secret : {"qqq", "zzz", "hunter2"}) BOOST_TEST(!has(output, secret));
  BOOST_TEST(snapshot() == before);
}

BOOST_AUTO_TEST_CASE(a_codex_that_is_missing_broken_or_old_comes_with_its_command) {
  BOOST_TEST(failures({.flags = {"doctor", "--codex-bin", "/no/codex"}}) == "codex");
  BOOST_TEST(told("codex", "remedy") == "npm install -g @openai/codex");
  const auto broken = write_script(home.root / "broken", "echo no libc >&2; exit 3");
  BOOST_TEST(failures({.flags = {"doctor", "--codex-bin", broken}}) == "codex");
  BOOST_TEST(has(told("codex"), "exit code 3: no libc"));
  BOOST_TEST(failures({.flags = {"doctor", "--codex-bin", codex_program("0.153.4")}}) == "codex");
  BOOST_TEST(told("codex", "remedy").ends_with(" update"));
}

BOOST_AUTO_TEST_CASE(a_broken_config_and_an_unusable_state_folder_are_named) {
  configure("this is not TOML");
  std::filesystem::remove_all(home.codex_home / "mcp-shim");
  write_file(home.codex_home / "mcp-shim", "a file");
  BOOST_TEST(failures({.flags = {"doctor"}}) == "state config");
  BOOST_TEST(has(told("config"), home.config_file.string()));
  BOOST_TEST(told("state", "remedy").starts_with("mv "));
}

BOOST_AUTO_TEST_CASE(breaking_drift_is_named_with_a_release_that_works) {
  const auto drifted =
      write_script(home.root / "drifted", cat(codex_program().string(), R"( "$@" || exit
[ "$2" = generate-json-schema ] || exit 0
for folder; do :; done
sed -i 's/"baseInstructions"/"renamed"/' "$folder"/*.schemas.json)"));
  BOOST_TEST(failures({.flags = {"doctor", "--codex-bin", drifted}}) == "drift");
  BOOST_TEST(has(told("drift"), "baseInstructions"));
  BOOST_TEST(has(told("drift", "remedy"), "@openai/codex@0."));
}

BOOST_AUTO_TEST_CASE(a_home_that_is_not_there_stays_so) {
  const std::vector<std::string> flags{"doctor", "-c", provider_that_needs_login(*this)};
  const std::string before = snapshot();
  BOOST_TEST(failures({.flags = flags, .env = {{"CODEX_HOME", std::nullopt}}}) == "login");
  BOOST_TEST(failures({.flags = flags, .env = {{"CODEX_HOME", user_home / "it's"}}}) ==
             "home login");
  BOOST_TEST(told("home", "remedy").ends_with(R"(/it'\''s')"));
  BOOST_TEST(snapshot() == before);
}

BOOST_AUTO_TEST_CASE(a_profile_with_its_own_provider_is_not_blamed_for_the_main_login) {
  configure(provider_that_needs_login(*this));
  write_file(home.codex_home / "local.config.toml", "model_provider = 'ollama'");
  BOOST_TEST(failures({.flags = {"doctor", "-p", "local"}}) == "");
  BOOST_TEST(has(told("login"), "ollama"));
}

BOOST_AUTO_TEST_CASE(folders_that_the_config_names_stay_untouched) {
  configure(cat("sqlite_home = '", (user_home / "state").string(), "'\nlog_dir = '",
                (user_home / "log").string(), "'"));
  const std::string before = snapshot();
  BOOST_TEST(failures({.flags = {"doctor"}}) == "");
  BOOST_TEST(snapshot() == before);
}

BOOST_AUTO_TEST_CASE(a_setting_of_the_wrong_type_is_not_quoted) {
  configure("mcp_servers.a = {command = 'a', args = '-t hunter2'}");
  BOOST_TEST(failures({.flags = {"doctor"}}) == "config");
  BOOST_TEST(!has(output, "hunter2"));
}

BOOST_AUTO_TEST_CASE(an_interrupt_leaves_no_copy_of_the_config) {
  const auto asked = home.root / "tmp/asked";
  const auto slow = write_script(home.root / "slow", R"([ "$1" = app-server ] || exec echo 1.0.0
touch "${0%/*}/tmp/asked"; while [ -f "$CODEX_HOME/config.toml" ]; do sleep 0.05; done)");
  for (const char* word : {"doctor", "check-schema"}) {
    std::optional<os::ExitStatus> ended;
    const auto running = must(os::start_child(loop, command({.flags = {word, "--codex-bin", slow}}),
                                              {.on_exit = [&](auto status) { ended = status; }}));
    BOOST_REQUIRE(eventually([&] { return std::filesystem::remove(asked); }));
    running->terminate();
    BOOST_REQUIRE(eventually([&] { return ended.has_value(); }));
    BOOST_TEST(os::list_folder(home.root / "tmp").empty());
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace shim::test
