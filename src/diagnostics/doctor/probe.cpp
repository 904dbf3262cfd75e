#include "diagnostics/doctor/probe.h"

#include <algorithm>

#include "base/scrub.h"
#include "base/text.h"
#include "codex/config/config_table.h"
#include "codex/server/connection.h"
#include "diagnostics/harness/scripted_home.h"
#include "os/await.h"
#include "os/files.h"
#include "os/platform.h"

namespace shim::diagnostics {
namespace {

/// Codex runs a provider's `auth.command` as it starts. No check needs the key, and CODEX_HOME may
/// name a repository's folder, so these overrides put a program that does not exist in its place.
json::object without_auth_commands(const json::object& config) {
  json::object providers;
  for (const auto& provider : codex::table_in(config.if_contains("model_providers"))) {
    if (member(provider.value(), "auth") == nullptr) continue;
    providers[provider.key()].emplace_object()["auth"].emplace_object()["command"] =
        "/not/run/by/doctor";
  }
  return providers.empty() ? json::object() : json::object{{"model_providers", providers}};
}

/// Flags that keep the copy off the network, and its relative paths pointing into the real home.
std::vector<std::string> flags_for_copy(const std::filesystem::path& home) {
  std::vector<std::string> flags{"-c", "features.plugins=false", "-c", "analytics.enabled=false"};
  const auto settings = codex::read_toml_file(home / "config.toml");
  if (!settings) return flags;
  for (const auto& overrides :
       {without_auth_commands(*settings), codex::absolute_paths(*settings, home)}) {
    std::ranges::move(codex::override_flags(overrides), std::back_inserter(flags));
  }
  return flags;
}

/// Asks one question at a time, and runs the event loop until each is answered.
class Prober {
public:
  Prober(os::EventLoop& loop, codex::Connection::Options options)
      : loop_(loop), connection_(loop, std::move(options), {}) {}

  codex::OrFailure<codex::CodexConfig> read_config(const std::filesystem::path& directory) {
    auto read = os::await<codex::OrFailure<codex::CodexConfig>>(
        loop_, [&](auto done) { connection_.read_config(directory, done); });
    if (read && read->refusal) return *read->refusal;
    return read;
  }

  std::optional<codex::Failure> renew_login() {
    protocol::GetAccountParams params;
    params.refresh_token = true;
    const auto login = ask(params);
    if (login && (login->account || !login->requires_openai_auth)) return std::nullopt;
    if (!login && !contains(login.error().message, "could not be refreshed")) return login.error();
    return codex::Failure{codex::ErrorCode::kNotLoggedIn,
                          "the ChatGPT login has expired or was revoked"};
  }

  std::optional<std::string> check_windows_sandbox(const std::filesystem::path& home) {
    using Readiness = protocol::WindowsSandboxReadiness;
    const auto found = ask(protocol::method::WindowsSandboxReadiness{});
    if (!found) return found.error().message;
    if (found->status == Readiness::kNotConfigured) return codex::no_windows_sandbox(home).message;
    if (found->status != Readiness::kUpdateRequired) return std::nullopt;
    return "Codex's Windows sandbox needs an update. Run `codex` once, and let it set that up.";
  }

  std::optional<std::string> run_command(const std::filesystem::path& directory,
                                         const codex::Requirements& policy) {
    protocol::CommandExecParams params;
    params.command = os::kIsWindows ? std::vector<std::string>{"cmd", "/c", "exit"}
                                    : std::vector<std::string>{"/bin/sh", "-c", "exit"};
    params.cwd = directory.string();
    params.timeout_ms = 30'000;
    params.permission_profile =
        policy.allows_profile(":read-only") ? ":read-only" : policy.fallback_profile();
    const auto ran = ask(params);
    if (ran && ran->exit_code == 0) return std::nullopt;
    const std::string cause =
        ran ? cat("exit code ", ran->exit_code, ": ", quote(ran->stderr_, 1000))
            : ran.error().message;
    return cat("no command can run in Codex's sandbox (", cause, ")",
               contains(cause, "bwrap")
                   ? "\nInstall bubblewrap, and allow it to make user namespaces. In a container, "
                     "that takes the container's own permission."
                   : "");
  }

  void stop() {
    connection_.stop({});
    loop_.run_until([this] { return connection_.stopped(); });
  }

private:
  template <class Params>
  codex::OrFailure<codex::ResponseTo<Params>> ask(Params params) {
    return os::await<codex::OrFailure<codex::ResponseTo<Params>>>(
        loop_, [&](auto done) { connection_.ask(std::move(params), done); });
  }

  os::EventLoop& loop_;
  codex::Connection connection_;
};

codex::Connection::Options options_for(os::EventLoop& loop, codex::Installation codex,
                                       const ScriptedHome& copy, std::vector<std::string> flags) {
  for (const char* folder : {"sqlite_home", "log_dir"}) {
    const json::value inside(copy.codex_home.string());
    flags.insert(flags.end(), {"-c", cat(folder, "=", to_json(inside))});
  }
  copy.enter(codex.command);
  // Checking the login asks the real service, which may need the user's proxy settings.
  for (const char* name : {"NO_PROXY", "no_proxy"}) codex.command.env.erase(name);
  return {.locate = [codex] { return codex; },
          .launcher = std::bind_front(os::start_child, std::ref(loop)),
          .home = copy.codex_home,
          .flags = std::move(flags),
          .server = {.events = false}};
}

Probe failed_probe(const Error& error) {
  return {codex::Failure{codex::ErrorCode::kBadArguments, error.message}};
}

}  // namespace

Probe probe_codex(os::EventLoop& loop, const codex::Installation& codex,
                  const std::filesystem::path& home, const DoctorOptions& options,
                  bool has_chatgpt_login) {
  const auto file = home / "config.toml";
  const auto text = os::path_exists(file) ? os::read_file(file) : std::string();
  if (!text) return failed_probe(text.error());
  const auto parent = os::temporary_folder();
  if (!parent) return failed_probe(parent.error());
  const ScriptedHome copy(*parent);
  const auto remove_on_signal = copy.remove_if_interrupted(loop);
  if (const auto written = copy.write_config(*text); !written) return failed_probe(written.error());

  auto flags = flags_for_copy(home);
  flags.insert(flags.end(), options.app_server_flags.begin(), options.app_server_flags.end());
  auto how = options_for(loop, codex, copy, std::move(flags));
  if (has_chatgpt_login || (os::kIsWindows && os::is_folder(home))) how.home = home;

  Prober prober(loop, std::move(how));
  Probe probe{prober.read_config(options.directory)};
  if (has_chatgpt_login) probe.login_failure = prober.renew_login();
  if (probe.config) {
    if (os::kIsWindows) probe.command_failure = prober.check_windows_sandbox(home);
    if (!probe.command_failure) {
      probe.command_failure = prober.run_command(options.directory, probe.config->requirements);
    }
  } else {
    codex::Failure failure = probe.config.error();
    const std::string copy_path = copy.codex_home.string();
    if (const auto at = failure.message.find(copy_path); at != std::string::npos) {
      failure.message.replace(at, copy_path.size(), home.string());
    }
    probe.config = std::move(failure);
  }
  prober.stop();
  return probe;
}

}  // namespace shim::diagnostics
