// Stands in for Codex, and becomes the real one, $SHIM_TAP_CODEX: its pid, signals and exit are
// the real thing. For app-server, two children copy the wire to $SHIM_TAP_FOLDER/PID.sent and
// PID.received.

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <string>

namespace {

[[noreturn]] void give_up(const char* what) {
  std::perror(what);
  ::_exit(127);
}

bool write_all(int to, const char* bytes, ssize_t size) {
  while (size > 0) {
    const ssize_t written = ::write(to, bytes, size);
    if (written < 0) return false;
    bytes += written;
    size -= written;
  }
  return true;
}

[[noreturn]] void copy_stream(int from, int to, int log) {
  std::array<char, 65536> buffer{};
  for (ssize_t size = 0; (size = ::read(from, buffer.data(), buffer.size())) > 0;) {
    if (!write_all(log, buffer.data(), size) || !write_all(to, buffer.data(), size)) break;
  }
  ::_exit(0);
}

/// Puts a copying child between `stream` and whoever is at its other end.
void tap(int stream, const std::string& file) {
  const int log = ::open(file.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
  std::array<int, 2> ends{};
  if (log < 0 || ::pipe(ends.data()) != 0) give_up(file.c_str());
  const bool input = stream == STDIN_FILENO;
  const int ours = ends[input ? 0 : 1];
  const int copiers = ends[input ? 1 : 0];
  const pid_t copier = ::fork();
  if (copier < 0) give_up("fork");
  if (copier == 0) {
    // Any end that the copier kept open would hide an end of input.
    for (const int unused : {ours, input ? STDOUT_FILENO : STDIN_FILENO, STDERR_FILENO}) {
      ::close(unused);
    }
    copy_stream(input ? stream : copiers, input ? copiers : stream, log);
  }
  ::dup2(ours, stream);
  ::close(ours);
  ::close(copiers);
}

}  // namespace

int main(int argc, char** argv) {
  char* codex = std::getenv("SHIM_TAP_CODEX");
  const char* folder = std::getenv("SHIM_TAP_FOLDER");
  if (codex == nullptr || folder == nullptr) give_up("SHIM_TAP_CODEX and SHIM_TAP_FOLDER");
  const auto has = [&](std::string_view word) {
    return std::find(argv, argv + argc, word) != argv + argc;
  };
  if (has("app-server") && !has("generate-json-schema")) {
    const std::string stem = std::string(folder) + "/" + std::to_string(::getpid());
    tap(STDIN_FILENO, stem + ".sent");
    tap(STDOUT_FILENO, stem + ".received");
  }
  argv[0] = codex;
  ::execv(codex, argv);
  give_up(codex);
}
