#include "diagnostics/doctor/doctor.h"

#include "base/text.h"
#include "base/version.h"
#include "codex/config/config_table.h"
#include "codex/config/provider.h"
#include "diagnostics/doctor/isolated_home.h"
#include "diagnostics/doctor/probe.h"
#include "diagnostics/doctor/settings.h"
#include "diagnostics/drift/check_schema.h"
#include "os/files.h"
#include "os/run.h"
#include "os/system.h"
#include "os/user_shell.h"

namespace shim::diagnostics {
namespace {

namespace fs = std::filesystem;
namespace shell = os::shell;

constexpr std::string_view kInstallCodex = "npm install -g @openai/codex";
constexpr const char* kNoLogin = "Not logged in";
constexpr const char* kChatGptLogin = "logged in with ChatGPT";

std::string last_line(const os::Finished& finished) {
  const std::string_view output = trim(finished.output);
  return std::string(split(output.empty() ? trim(finished.error_output) : output, '\n').back());
}

/// Runs a short Codex command on `home`, and leaves no trace there.
Result<os::Finished> ask_codex(os::EventLoop& loop, const codex::Installation& codex,
                               const fs::path& home, std::vector<std::string> args) {
  os::Command command = codex.command;
  command.args = std::move(args);
  // Codex puts helper programs in its home at each start, unless that is its temporary folder.
  for (const char* name : {"CODEX_HOME", "TMPDIR", "TMP"}) command.env[name] = home.string();
  return os::run_to_end(loop, command, 30s);
}

std::string codex_command(const codex::Installation& codex, std::string_view words) {
  return codex.found_by == "PATH" ? cat("codex ", words) : shell::run(codex.path, words);
}

std::string login_command(const codex::Installation& codex, const fs::path& home) {
  std::string remedy = codex_command(codex, "login");
  if (home != codex::main_home()) {
    // Codex refuses a CODEX_HOME that does not exist.
    remedy = cat(os::is_folder(home) ? "" : shell::make_folder(home) + "; ",
                 shell::with_variable("CODEX_HOME", home, remedy));
  }
  return remedy;
}

Diagnosis diagnose_codex(os::EventLoop& loop, const codex::Installation& codex,
                         const fs::path& home) {
  const std::string which = cat(codex.path.string(), " (found by ", codex.found_by, ")");
  const auto said = codex_version(loop, codex, home);
  if (!said) {
    return Diagnosis::failed("codex", cat(which, " does not run: ", said.error().message),
                             cat(kInstallCodex));
  }
  const std::string& version = *said;
  if (!codex::is_too_old(version)) return Diagnosis::ok("codex", cat(version, " at ", which));
  return Diagnosis::failed("codex",
                           cat(version, " at ", which, " is older than ", codex::kOldestCodex),
                           codex_command(codex, "update"));
}

Diagnosis diagnose_home(const fs::path& home, bool isolated) {
  const std::string which = cat(home.string(), isolated ? ", isolated" : "");
  if (os::is_folder(home)) return Diagnosis::ok("home", which);
  if (isolated || !os::env("CODEX_HOME")) return Diagnosis::ok("home", which + " (not made yet)");
  return Diagnosis::failed("home", cat("CODEX_HOME names ", home.string(), ", which is no folder"),
                           shell::make_folder(home));
}

/// Asks Codex whether `home` has a login.
Diagnosis diagnose_login(os::EventLoop& loop, const codex::Installation& codex,
                         const fs::path& home) {
  const std::string remedy = login_command(codex, home);
  if (!os::is_folder(home)) return Diagnosis::failed("login", kNoLogin, remedy);
  const auto said = ask_codex(loop, codex, home, {"login", "status"});
  if (!said) return Diagnosis::failed("login", said.error().message, remedy);
  if (!said->status.success()) return Diagnosis::failed("login", last_line(*said), remedy);
  // Codex's own message shows part of the key, so it is not passed on.
  const std::string words = said->output + said->error_output;
  return Diagnosis::ok("login", contains(words, "API key")   ? "logged in with an API key"
                                : contains(words, "ChatGPT") ? kChatGptLogin
                                                             : "logged in");
}

/// Checks that we can keep our records in `home`.
Diagnosis diagnose_state_folder(const fs::path& home) {
  const fs::path folder = codex::state_folder(home);
  fs::path nearest = folder;
  while (!os::path_exists(nearest) && nearest.has_relative_path()) nearest = nearest.parent_path();
  if (os::is_writable_folder(nearest)) {
    return Diagnosis::ok("state", cat(folder.string(), nearest == folder ? "" : " (not made yet)"));
  }
  if (!os::is_folder(nearest)) {
    return Diagnosis::failed("state", nearest.string() + " is no folder",
                             shell::move_aside(nearest));
  }
  return Diagnosis::failed("state", nearest.string() + " cannot be written",
                           shell::make_writable(nearest));
}

/// The `login` line for the provider that `config` chooses. `stored` is what Codex has stored.
Diagnosis diagnose_provider(const json::object& config, Diagnosis stored) {
  const json::value whole(config);
  const std::string provider(string_member(whole, "model_provider").value_or("openai"));
  const json::object providers = codex::table_in(config.if_contains("model_providers"));
  const json::value table(codex::table_in(providers.if_contains(provider)));
  if (const auto variable = string_member(table, "env_key")) {
    const std::string takes = cat("the provider `", provider, "` takes its key from ", *variable);
    if (os::env(std::string(*variable))) return Diagnosis::ok("login", takes);
    // The client, or Codex's own .env file, may set it.
    return Diagnosis::skipped("login", takes + ", which is not set here. Calls fail without it");
  }
  if (member(table, "auth") != nullptr) {
    return Diagnosis::skipped("login", cat("the provider `", provider,
                                           "` takes its key from a command, which was not run"));
  }
  const auto* asks = member(table, "requires_openai_auth");
  if (provider != "openai" && (asks == nullptr || *asks != true)) {
    return Diagnosis::ok("login", cat("the provider `", provider, "` needs none"));
  }
  if (stored.detail != kNoLogin || codex::needs_login(config)) return stored;
  return Diagnosis::skipped("login",
                            cat("there is none, so calls work only if the provider `", provider,
                                "` needs none at its own address, or has its own key"));
}

Diagnoses diagnose_config(os::EventLoop& loop, const codex::Installation& codex,
                          const fs::path& home, const DoctorOptions& options) {
  Diagnosis login = diagnose_login(loop, codex, home);
  Probe probe = probe_codex(loop, codex, home, options, login.detail == kChatGptLogin);
  const auto& failure = probe.login_failure;
  const bool is_logged_out = failure && failure->code == codex::ErrorCode::kNotLoggedIn;
  if (is_logged_out) {
    login = Diagnosis::failed("login", failure->message, login_command(codex, home));
  } else if (failure) {
    login = Diagnosis::skipped(
        "login", cat(kChatGptLogin, ", which could not be checked: ", failure->message));
  }
  if (!probe.config) {
    const codex::Failure& refusal = probe.config.error();
    // Codex fetches a business's policy with the login, so a dead login may be the cause.
    if (refusal.code == codex::ErrorCode::kPolicy)
      return {login, Diagnosis::failed("policy", refusal.message)};
    return {Diagnosis::failed("config", refusal.message, shell::edit(home / "config.toml"))};
  }
  if (options.isolated_home) {
    const auto borrowed = options.isolated_home->overrides();
    const auto* model = borrowed ? borrowed->if_contains("model") : nullptr;
    if (model != nullptr && model->is_string())
      probe.config->settings.model.emplace(model->get_string());
  }
  json::object config = probe.config->table;
  codex::merge_into(config, options.defaults.config);
  Diagnoses lines = diagnose_settings(options, *probe.config);
  lines.insert(lines.begin(), diagnose_provider(config, std::move(login)));
  lines.push_back(probe.command_failure ? Diagnosis::failed("command", *probe.command_failure)
                                        : Diagnosis::ok("command", "one ran in Codex's sandbox"));
  return lines;
}

Diagnosis diagnose_drift(os::EventLoop& loop, const codex::Installation& codex) {
  const auto report = check_codex_schema(loop, codex.command);
  if (!report) return Diagnosis::failed("drift", report.error().message, cat(kInstallCodex));
  std::string summary = schema::counts_text(*report);
  if (report->breaking.empty()) return Diagnosis::ok("drift", summary);
  for (const auto& finding : report->breaking) summary += "\n" + schema::describe(finding);
  return Diagnosis::failed("drift", summary, cat(kInstallCodex, "@", report->baseline_version));
}

}  // namespace

Result<std::string> codex_version(os::EventLoop& loop, const codex::Installation& codex,
                                  const fs::path& home) {
  const auto said = ask_codex(loop, codex, home, {"--version"});
  if (!said) return said.error();
  if (!said->status.success()) return Error{cat(said->status.describe(), ": ", last_line(*said))};
  return std::string(split(last_line(*said), ' ').back());
}

Diagnoses run_doctor(os::EventLoop& loop, const DoctorOptions& options) {
  const auto& isolated = options.isolated_home;
  const fs::path home = isolated ? isolated->folder : codex::main_home();
  const auto codex = codex::locate_codex(options.codex_bin);
  Diagnoses report{Diagnosis::ok("version", cat(kProgramName, " ", program_version())),
                   codex ? diagnose_codex(loop, *codex, home)
                         : Diagnosis::failed("codex", codex.error().message, cat(kInstallCodex))};
  const bool usable = none_failed(report);
  report.push_back(diagnose_home(home, isolated.has_value()));
  report.push_back(diagnose_state_folder(home));
  if (!usable) {
    report.push_back(Diagnosis::skipped("config", "this and the rest need a working Codex"));
    return report;
  }
  const auto add = [&](const Diagnoses& more) {
    report.insert(report.end(), more.begin(), more.end());
  };
  add(diagnose_config(loop, *codex, home, options));
  report.push_back(diagnose_drift(loop, *codex));
  if (isolated) add(diagnose_isolated_home(*isolated));
  return report;
}

}  // namespace shim::diagnostics
