#include "install/server_command.h"

#include <algorithm>
#include <cctype>
#include <initializer_list>

#include "base/text.h"
#include "base/version.h"
#include "install/programs.h"
#include "os/files.h"

namespace shim::install {
namespace {

using Server = ServerCommand::Server;
using Route = ServerCommand::Route;

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::count(words, word) > 0;
}

std::string_view last_name_in(std::string_view path) {
  // With no separator, npos + 1 is 0.
  return trim(path.substr(path.find_last_of("/\\") + 1));
}

/// Whether a variable gives the program's name, and not only its folder.
bool is_variable(std::string_view word) {
  return last_name_in(word).find_first_of("$%{}") != std::string_view::npos;
}

/// "codex" for `C:\npm\Codex.cmd`, `@openai/codex@0.153.4`, `${X:-codex}` and `$CODEX_BIN`.
std::string program_name(std::string_view word) {
  const auto file = last_name_in(word);
  std::string name = lower(file.substr(0, file.find('@')));
  std::erase_if(name, [](char c) { return c == '}' || c == '%'; });
  // Any other ending, as in `codex.sh`, marks the user's own wrapper.
  for (const std::string_view ending : {".exe", ".cmd", ".js"}) {
    if (name.ends_with(ending)) name.resize(name.size() - ending.size());
  }
  if (!is_variable(word)) return name;
  for (const std::string_view ending : {"codex", "codex_bin", "codex_path"}) {
    if (name.ends_with(ending)) return "codex";
  }
  return name.ends_with(kProgramName) ? std::string(kProgramName) : name;
}

bool is_package_runner(const std::string& word) {
  return is_one_of(program_name(word), {"npx", "bunx", "pnpx", "dlx"});
}

/// Any other wrapper, such as ssh or docker, may be what confines Codex, and must not be dropped.
bool only_launches(const std::string& word) {
  return lower(word) == "/c" || is_package_runner(word) ||
         is_one_of(program_name(word), {"pnpm", "yarn", "node", "cmd", "-y", "--yes"});
}

/// Whether the word at `program` is another publisher's package, as `@fork/codex` and
/// `github:fork/codex` are. Such a package may well have a server that works.
bool is_other_package(const Words& words, Words::const_iterator program) {
  if (contains(*program, "@openai/")) return false;
  return program->starts_with('@') ||
         (contains(*program, "/") &&
          std::isalpha(static_cast<unsigned char>(program->front())) != 0 &&
          std::any_of(words.begin(), program, is_package_runner));
}

/// Which server the word at `program` starts, given the words around it.
Server server_at(const Words& words, Words::const_iterator program) {
  if (is_other_package(words, program)) return Server::kOther;
  const auto end = words.end();
  const std::string name = program_name(*program);
  if (name == kProgramName) return Server::kOurs;
  if (!name.starts_with("codex")) return Server::kOther;
  if (std::find(program, end, "mcp-server") != end) return Server::kRemoved;
  // Today's `codex mcp list` and its like are no servers.
  const auto word = std::find(program, end, "mcp");
  const bool older = word != end && (word + 1 == end || word[1].starts_with('-'));
  return name == "codex" && older ? Server::kRemoved : Server::kOther;
}

/// Looks for a server anywhere in one line of shell.
ServerCommand search_line(std::string line) {
  std::ranges::replace_if(
      line, [](char c) { return contains("\t\r\"';&|()", std::string_view(&c, 1)); }, ' ');
  Words words;
  for (const auto word : split(line, ' ')) {
    if (!word.empty()) words.emplace_back(word);
  }
  // From the end, since a folder or a container on the way may be called `codex` too.
  for (auto word = words.cend(); word != words.cbegin();) {
    const Server server = server_at(words, --word);
    if (server == Server::kOther) continue;
    const bool elsewhere = std::any_of(words.cbegin(), word, [](const std::string& before) {
      return is_one_of(program_name(before), {"docker", "podman", "ssh", "wsl", "kubectl"});
    });
    return {server, elsewhere ? Route::kElsewhere : Route::kWrapped, *word,
            Words(word + 1, words.cend())};
  }
  return {};
}

/// The text of the shell script that `word` names; empty for anything else.
std::string script_named(const Entry& entry, const std::string& word) {
  const auto path =
      is_path(word) ? os::resolve_path(word, entry.place.folder) : find_program(entry, word).path;
  const std::string text = script_text(path);
  const bool is_script =
      is_one_of(lower(path.extension().string()), {".sh", ".cmd", ".bat", ".ps1"}) ||
      (text.starts_with("#!") && contains(text.substr(0, text.find('\n')), "sh"));
  return is_script ? text : "";
}

}  // namespace

std::string ServerCommand::pinned_version() const {
  const auto at = program.rfind('@');
  if (at == std::string::npos || program.find_first_of("/\\", at) != std::string::npos) return "";
  // Below 1.0, these ranges keep the first two numbers.
  const auto first = std::min(program.find_first_not_of("^~=v", at + 1), program.size());
  return std::isdigit(static_cast<unsigned char>(program[first])) != 0 ? program.substr(first) : "";
}

ServerCommand recognise(const Entry& entry) {
  const Words words = entry.command();
  const auto program = std::ranges::find_if_not(words, only_launches);
  if (program == words.end()) return {};
  if (is_one_of(program_name(*program), {"codex", kProgramName})) {
    const Server server = server_at(words, program);
    if (server != Server::kOther) {
      return {server, is_variable(*program) ? Route::kVariable : Route::kDirect, *program,
              Words(program + 1, words.end())};
    }
  }
  auto found = search_line(join(words, " "));
  // This program's name alone may be another server's argument, such as a repository to serve.
  const bool has_launcher =
      found.route == Route::kElsewhere ||
      is_one_of(program_name(words.front()),
                {"sh", "bash", "zsh", "dash", "fish", "env", "cmd", "powershell", "pwsh"});
  if (found.server == Server::kRemoved || (found.server == Server::kOurs && has_launcher)) {
    return found;
  }
  for (std::size_t i = 0; i < std::min<std::size_t>(words.size(), 3); ++i) {
    const std::string script = script_named(entry, words[i]);
    for (const auto line : split(script, '\n')) {
      if (trim(line).starts_with('#')) continue;
      found = search_line(std::string(line));
      if (found.server != Server::kOther) return found;
    }
  }
  return {};
}

}  // namespace shim::install
