#include "install/registration_check.h"

#include <algorithm>

#include "base/scrub.h"
#include "base/text.h"
#include "base/version.h"
#include "install/registry.h"
#include "install/server_command.h"
#include "os/files.h"
#include "os/system.h"
#include "os/user_shell.h"

namespace shim::install {
namespace {

using diagnostics::Diagnosis;

constexpr std::string_view kCheckName = "registration";

struct Assessment {
  Diagnosis::Status status;
  std::string sentence;
};

Assessment works(std::string sentence) { return {Diagnosis::Status::kOk, std::move(sentence)}; }

Assessment cannot_work(std::string_view why) {
  return {Diagnosis::Status::kFailed, cat("It cannot work: ", why, ".")};
}

Assessment not_checked(std::string_view why) {
  return {Diagnosis::Status::kSkipped, cat("It was not checked: ", why, ".")};
}

Assessment not_found(const FoundProgram& found, std::string_view name) {
  const std::string shown = cat("`", quote_line(name, 200), "`");
  if (found.status == FoundProgram::Status::kUnknown) {
    return not_checked(cat("only the client can tell where ", shown, " is"));
  }
  return cannot_work(is_path(name) ? cat(shown, " is not a program")
                                   : cat(shown, " is not on the PATH that the client gives it"));
}

Assessment version_unknown(const FoundProgram& codex) {
  return not_checked(cat("only running ", quote_line(codex.path.string(), 200),
                         " would tell its version. If you trust it, name it with --codex-bin"));
}

Assessment assess_ours(const Entry& entry, const ServerCommand& command,
                       const ArgumentReader& read_arguments, CodexVersions& versions) {
  if (!command.is_direct()) return not_checked(cat("it runs through ", command.route_name()));
  const std::string program = entry.command().front();
  if (const auto found = find_program(entry, program); !found) return not_found(found, program);
  const auto arguments = read_arguments(command.arguments);
  if (!arguments) return cannot_work(arguments.error().message);

  auto name = value_of(*arguments, "codex-bin");
  if (!name) name = entry.variable("CODEX_BIN");
  if (!name && entry.place.client->environment == Environment::kShell) name = os::env("CODEX_BIN");
  const auto codex = find_codex(entry, name);
  if (!codex) return not_found(codex, name.value_or("codex"));
  const auto version = versions.of_usable(codex.path);
  if (!version) return cannot_work(version.error().message);
  if (!*version) return version_unknown(codex);
  return works(cat("It finds Codex ", version->value_or(""), "."));
}

Assessment assess_release(const std::string& version) {
  if (!codex::is_too_old(version)) {
    return cannot_work(cat("Codex ", version, " no longer has this server"));
  }
  return works(cat("It is the removed server, which Codex ", version, " still has."));
}

Assessment assess_removed(const Entry& entry, const ServerCommand& command,
                          const ArgumentReader& read_arguments, CodexVersions& versions) {
  const bool has_older_word = std::ranges::count(command.arguments, "mcp-server") == 0;
  if (const std::string pinned = command.pinned_version(); !pinned.empty()) {
    if (!has_older_word || !codex::is_too_old(pinned)) return assess_release(pinned);
    return not_checked("`codex mcp` is a server only in Codex's early releases");
  }
  if (command.is_package()) return cannot_work("the newest Codex no longer has this server");
  if (command.route == ServerCommand::Route::kElsewhere) {
    return not_checked(cat("its Codex is elsewhere, and must be older than ", codex::kOldestCodex));
  }
  if (has_older_word) return cannot_work("`codex mcp` is no longer a server");
  const auto found = find_program(entry, command.program);
  // A wrapper may set a PATH of its own.
  if (!found && command.route == ServerCommand::Route::kWrapped) {
    return not_checked("only its wrapper can tell which Codex it runs");
  }
  if (!found) return not_found(found, command.program);
  // This program may be installed under the name `codex`.
  if (!codex::locate_codex(found.path.string())) {
    return assess_ours(entry, command, read_arguments, versions);
  }
  const auto version = versions.of(found.path);
  if (!version) return cannot_work(version.error().message);
  return *version ? assess_release(version->value_or("")) : version_unknown(found);
}

std::string install_command_line(std::string_view flags) {
  return os::shell::run(os::own_executable(), cat("install", flags));
}

}  // namespace

diagnostics::Diagnoses check_registrations(const std::filesystem::path& directory,
                                           const ArgumentReader& read_arguments,
                                           CodexVersions& versions) {
  diagnostics::Diagnoses all;
  for (const auto& client : known_clients()) {
    const Registry registry = read_registry(client, directory);
    for (const auto& entry : registry.entries) {
      const ServerCommand command = recognise(entry);
      if (command.server == ServerCommand::Server::kOther) continue;
      const auto assess =
          command.server == ServerCommand::Server::kOurs ? assess_ours : assess_removed;
      const Assessment found = entry.is_disabled()
                                   ? not_checked("it is turned off")
                                   : assess(entry, command, read_arguments, versions);
      const bool failed = found.status == Diagnosis::Status::kFailed;
      all.push_back({cat(kCheckName), found.status,
                     cat(entry.place.describe(), "\n", entry.describe(), "\n", found.sentence),
                     failed ? install_command_line(cat(" --client ", client.name)) : ""});
    }
    for (const auto& file : registry.unreadable) {
      if (!file.may_hold_entry) continue;
      all.push_back(Diagnosis::failed(
          cat(kCheckName), cat(file.path.string(), " cannot be read: ", file.error.message),
          os::shell::edit(file.path)));
    }
  }
  if (all.empty()) {
    all.push_back(Diagnosis::skipped(
        cat(kCheckName), cat("No client has an entry. To add one: ", install_command_line(""))));
  }
  return all;
}

}  // namespace shim::install
