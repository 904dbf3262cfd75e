#include "app/program.h"

#include <algorithm>

#include "app/command.h"
#include "app/old_form.h"
#include "app/output.h"
#include "base/log.h"
#include "base/suggestion.h"
#include "base/utf8.h"
#include "base/version.h"
#include "codex/config/installation.h"
#include "os/platform.h"
#include "os/streams.h"
#include "os/system.h"

namespace shim::app {
namespace {

/// The first is the command that serves, which has no name.
std::vector<Command> all_commands() {
  return {
      serve_command(),   install_command(),      uninstall_command(),        smoke_command(),
      doctor_command(),  check_schema_command(), background_check_command(), jobs_command(),
      threads_command(), worker_command(),
  };
}

Flags general_flags() {
  return {{"help", "h", "", "Show this help"}, {"version", "V", "", "Show the version"}};
}

std::string usage_of(const Command& command) {
  return cat("  ", kProgramName, command.name.empty() ? "" : " ", command.name, " ", command.usage,
             "\n      ", command.about, "\n");
}

std::string help_for(const Command& command) {
  std::string text = "Usage:\n";
  if (!command.name.empty()) {
    return cat(text, usage_of(command), "\nFlags:\n", flags_help(command.flags + general_flags()));
  }
  for (const auto& each : all_commands()) {
    if (!each.about.empty()) text += usage_of(each);
  }
  return cat(
      "The `codex` and `codex-reply` MCP tools, over `codex app-server`.\n\n", text,
      usage_of({kOldFormWord, "[FLAGS]",
                "Serve as `codex mcp-server` did: Codex's own flags are accepted and ignored"}),
      "\nFlags:\n", flags_help(codex_flags() + server_flags() + general_flags()),
      "\nDefaults for calls, which take effect without the word `", kOldFormWord, "`:\n",
      flags_help(default_flags()),
      "\nRun under the name `codex`, it serves `mcp-server` and hands all else to the real "
      "Codex.\n");
}

int hand_to_codex(const Words& words) {
  constexpr int kNotFound = 127;
  const auto real = codex::locate_codex(std::nullopt);
  if (!real) {
    log(real.error().message);
    return kNotFound;
  }
  auto command = os::is_batch_file(real->path) ? real->command : os::Command{.program = real->path};
  command.args = words;
  log(os::become(command).message);
  return kNotFound;
}

/// Explains a wrong flag. A user who has dropped the word `mcp-server` may have kept one of Codex's
/// flags, which only that form accepts.
std::string why_not_served(const Flags& flags, const Words& words, const Error& error) {
  const auto line = parse_command_line(flags + foreign_flags(), words);
  for (const auto& flag : foreign_flags()) {
    if (!line || !line->has(flag.name)) continue;
    return cat(
        "the flag `--", flag.name,
        "` is Codex's own. Here, -s sets the sandbox, -a the approvals and -c any other setting");
  }
  return error.message;
}

int run_command(const Command& command, const Words& words, bool old_form) {
  const Flags flags = command.flags + general_flags();
  auto line = parse_command_line(old_form ? flags + foreign_flags() : flags, words);
  if (!line)
    return wrong_usage(command.name.empty() ? why_not_served(flags, words, line.error())
                                            : line.error().message);
  if (line->has("help")) return print(help_for(command));
  if (line->has("version")) return print(cat(kProgramName, " ", program_version(), "\n"));
  if (line->operands.size() > command.most_operands) {
    return wrong_usage(cat("unexpected argument `",
                           utf8::excerpt(line->operands[command.most_operands], 80), "`"));
  }

  const std::string ignored = old_form ? drop_ignored_flags(*line) : "";
  const auto options = read_options(*line);
  if (!options) return wrong_usage(options.error().message);
  if (command.name.empty()) log("version ", program_version(), ", pid ", os::own_pid());
  if (!ignored.empty()) log(ignored);
  return command.run(*line, *options);
}

}  // namespace

int run_program(std::vector<std::string> arguments) {
  const bool named_codex =
      !arguments.empty() && std::filesystem::path(arguments.front()).stem() == "codex";
  Words words(arguments.begin() + (arguments.empty() ? 0 : 1), arguments.end());
  const auto commands = all_commands();
  const std::size_t at = first_operand(commands.front().flags + foreign_flags(), words);
  const std::string name = at < words.size() ? words[at] : "";
  if (named_codex && name != kOldFormWord) return hand_to_codex(words);
  if (words.empty() && os::is_terminal(os::Stream::kInput) &&
      os::is_terminal(os::Stream::kOutput)) {
    return wrong_usage(
        "this is an MCP server that runs Codex. A client such as Claude Code starts it, "
        "and talks to it on stdin and stdout.");
  }
  if (name == "help") {
    words.erase(words.begin() + static_cast<std::ptrdiff_t>(at));
    words.insert(words.begin(), std::string(kProgramName));
    words.emplace_back("--help");
    return run_program(std::move(words));
  }
  if (at < words.size()) words.erase(words.begin() + static_cast<std::ptrdiff_t>(at));
  if (name == kOldFormWord) return run_command(commands.front(), words, true);

  std::vector<std::string_view> names{kOldFormWord};
  for (const auto& command : commands) {
    if (command.name == name) {
      // `doctor` accepts an entry's arguments as they stand, with the word `mcp-server`.
      const bool old_form = name == "doctor" && std::erase(words, kOldFormWord) > 0;
      return run_command(command, words, old_form);
    }
    if (!command.name.empty() && !command.about.empty()) names.push_back(command.name);
  }
  // After an unknown flag, the word may be that flag's value.
  Words before(words.begin(), words.begin() + static_cast<std::ptrdiff_t>(at));
  before.push_back(name);
  const auto line = parse_command_line(commands.front().flags + general_flags(), before);
  if (!line) return wrong_usage(line.error().message);
  const auto meant = misspelt_name(name, names);
  return wrong_usage(cat(
      "unknown command `", utf8::excerpt(name, 80), "`; ",
      meant ? cat("did you mean `", *meant, "`?") : cat("the commands are ", join(names, ", "))));
}

}  // namespace shim::app
