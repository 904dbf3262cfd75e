#include "base/text.h"
#include "os/user_shell.h"

namespace shim::os::shell {

using std::filesystem::path;

std::string run(const path& program, std::string_view words) {
  return cat(shell_word(program.string()), " ", words);
}

std::string with_variable(std::string_view name, const path& value, std::string_view command) {
  return cat(name, "=", shell_word(value.string()), " ", command);
}

std::string make_folder(const path& folder) {
  return "mkdir -p -m 700 " + shell_word(folder.string());
}

std::string make_writable(const path& folder) {
  return "chmod u+rwx " + shell_word(folder.string());
}

std::string move_aside(const path& file) {
  return cat("mv ", shell_word(file.string()), " ", shell_word(file.string() + ".old"));
}

std::string edit(const path& file) { return "${EDITOR:-vi} " + shell_word(file.string()); }

std::string keep_appending(std::string_view file) {
  return "sh -c " + shell_word(cat("while echo x >> ", shell_word(file), "; do sleep 0.05; done"));
}

}  // namespace shim::os::shell
