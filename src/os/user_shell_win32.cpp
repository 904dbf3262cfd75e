#include "base/text.h"
#include "os/user_shell.h"

namespace shim::os::shell {

using std::filesystem::path;

namespace {

std::string literal(const path& text) {
  return cat("'", join(split(text.string(), '\''), "''"), "'");
}

}  // namespace

std::string run(const path& program, std::string_view words) {
  return cat("& ", literal(program), " ", words);
}

std::string with_variable(std::string_view name, const path& value, std::string_view command) {
  return cat("$env:", name, " = ", literal(value), "; ", command, "; $env:", name, " = $null");
}

std::string make_folder(const path& folder) { return "mkdir " + literal(folder); }

std::string make_writable(const path& folder) {
  return cat("icacls ", literal(folder), R"( /grant "${env:USERNAME}:(OI)(CI)F")");
}

std::string move_aside(const path& file) {
  return cat("Move-Item -LiteralPath ", literal(file), " ", literal(file.string() + ".old"));
}

std::string edit(const path& file) { return "notepad " + literal(file); }

std::string keep_appending(std::string_view file) {
  return cat("while ($true) { Add-Content ", literal(file),
             " x -ErrorAction Stop; Start-Sleep -Milliseconds 50 }");
}

}  // namespace shim::os::shell
