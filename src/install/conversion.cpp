#include "install/conversion.h"

#include <algorithm>

#include "base/scrub.h"
#include "base/text.h"
#include "base/utf8.h"
#include "base/version.h"
#include "install/server_command.h"
#include "os/files.h"
#include "os/system.h"

namespace shim::install {
namespace {

constexpr int kCallSeconds = 3600;

/// The Codex that a new entry will run.
struct CodexChoice {
  std::filesystem::path path;
  /// The value for --codex-bin, if the entry needs a new one.
  std::optional<std::string> flag;
  /// Whether the user's entry runs this Codex through us already, so that keeping it loses nothing.
  bool is_in_use = false;
};

Result<CodexChoice> choose_codex(const Entry& old, const ServerCommand& command,
                                 const Arguments& arguments, const Request& request,
                                 const CodexVersions& versions) {
  const bool shared = old.place.is_shared();
  const auto& own = versions.own();
  if (request.codex_is_named && !shared) {
    if (!own) return own.error();
    return CodexChoice{own->path, own->path.string()};
  }

  // A path in the old command may name a wrapper, or a Codex that the client's PATH lacks.
  const bool is_ours = command.server == ServerCommand::Server::kOurs;
  const auto in_command =
      !is_ours && is_path(command.program) ? std::optional(command.program) : std::nullopt;
  auto name = in_command ? in_command : value_of(arguments, "codex-bin");
  if (!name) name = old.variable("CODEX_BIN");
  const auto found = find_codex(old, name);
  const bool trusts_path =
      shared || old.variable("PATH") || old.place.client->environment == Environment::kShell;
  if (found && (name || trusts_path)) {
    return CodexChoice{found.path, in_command, is_ours && !shared};
  }
  if (shared) {
    return Error{cat("the entry would not find ", name ? quote_line(*name, 200) : "Codex on PATH",
                     ", and a file that others share takes no path of yours. Put Codex on PATH, "
                     "or remove the entry so that your own applies.")};
  }
  if (found.status == FoundProgram::Status::kUnknown) {
    return Error{cat("only the client can tell where `", quote_line(name.value_or(""), 200),
                     "` is. Name Codex with --codex-bin.")};
  }
  if (!own) return own.error();
  // The server finds the desktop app by itself, wherever an update moves it.
  const bool needs_flag = name || own->found_by != "the desktop app";
  return CodexChoice{own->path, needs_flag ? std::optional(own->path.string()) : std::nullopt};
}

Result<> check_codex(const CodexChoice& choice, bool shared, CodexVersions& versions) {
  const auto version = versions.of_usable(choice.path);
  if (!version) {
    return Error{cat(version.error().message, ". Run `codex update`",
                     shared ? "." : ", or name another Codex with --codex-bin.")};
  }
  if (*version || choice.is_in_use) return {};
  return Error{cat("the entry names ", quote_line(choice.path.string(), 200),
                   ", whose version only running it would tell. If you trust it, name it with "
                   "--codex-bin.")};
}

/// A file that others share gets the bare name, since they keep the program elsewhere.
Result<std::string> program_for(const Entry& old, const Request& request) {
  if (!old.place.is_shared()) return os::own_executable().string();
  const auto own = std::ranges::find_if(request.given, &Argument::is_private);
  if (own != request.given.end()) {
    return Error{cat(
        "others share this file, and your --", own->name,
        " holds a path or a secret. Run `install` without that flag, or edit the entry by hand.")};
  }
  if (find_program(old, kProgramName)) return std::string(kProgramName);
  return Error{cat("others share this file, so the entry must run `", kProgramName,
                   "` from PATH, which lacks it. Put it on PATH, and run `install` again.")};
}

/// Adds this shell's CODEX_HOME and PATH where the server needs them and the client may lack them.
void add_environment(Entry& entry, bool is_new, const std::filesystem::path& codex_path) {
  if (entry.place.is_shared() || entry.place.client->environment == Environment::kShell) return;
  // An old entry that has used the default home keeps it, since its threads are there.
  const bool has_home =
      entry.variable("CODEX_HOME") || (!is_new && os::is_folder(os::resolve_path("~/.codex")));
  if (!has_home && os::env("CODEX_HOME")) {
    entry.set_variable("CODEX_HOME", codex::main_home().string());
  }
  // A launcher script, such as pnpm's, looks for Node on PATH.
  const auto found = codex::locate_codex(codex_path.string());
  if (found && !entry.variable("PATH") && script_text(found->command.program).starts_with("#!")) {
    entry.set_variable("PATH", os::env("PATH").value_or(""));
  }
}

}  // namespace

Result<Conversion> convert(const Entry& old, const Request& request, CodexVersions& versions) {
  const Place& place = old.place;
  const ServerCommand command = recognise(old);
  if (!command.is_direct()) {
    return Error{cat("it starts Codex through ", command.route_name(),
                     ", which may matter. In the ",
                     command.route == ServerCommand::Route::kVariable ? "entry" : "wrapper",
                     ", put `", kProgramName, "` in place of `", quote_line(command.program, 200),
                     "` and keep the word `mcp-server`",
                     command.route == ServerCommand::Route::kElsewhere
                         ? ", once this program is installed there too."
                         : ".")};
  }
  const auto arguments = request.read_arguments(command.arguments);
  if (!arguments) {
    return Error{cat("the server would not start: ", arguments.error().message,
                     ". Mend that in the file, and run `install` again.")};
  }
  const auto program = program_for(old, request);
  if (!program) return program.error();
  const auto choice = choose_codex(old, command, *arguments, request, versions);
  if (!choice) return choice.error();
  if (auto usable = check_codex(*choice, place.is_shared(), versions); !usable) {
    return usable.error();
  }

  Arguments given = request.given;
  if (choice->flag) given.push_back(make_argument("codex-bin", choice->flag));
  for (const auto name : place.client->switches) {
    if (!value_of(given, name)) given.push_back(make_argument(name));
  }
  auto merged = merge_arguments(*arguments, given);
  merged.words.insert(merged.words.begin(), *program);
  if (const auto bad = std::ranges::find_if_not(merged.words, utf8::is_valid);
      bad != merged.words.end()) {
    return Error{
        cat("a client's file cannot hold `", quote_line(*bad, 200), "`, which is not UTF-8.")};
  }

  Conversion result{old};
  const Layout& layout = *place.layout;
  const bool is_new = old.members.empty();
  if (is_new && !layout.type.empty()) result.entry.members["type"] = layout.type;
  result.entry.set_command(merged.words);
  add_environment(result.entry, is_new, choice->path);
  if (!merged.note.empty()) result.notes.push_back(merged.note);
  if (!layout.time_limit_key.empty() && !old.members.contains(layout.time_limit_key)) {
    result.entry.members[layout.time_limit_key] = kCallSeconds * layout.units_per_second;
    result.notes.push_back(cat("`", layout.time_limit_key, "` is set to an hour."));
  }
  if (old.is_disabled()) result.notes.emplace_back("The entry is turned off, and stays so.");
  return result;
}

}  // namespace shim::install
