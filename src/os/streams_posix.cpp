#include <poll.h>
#include <unistd.h>

#include <csignal>

#include "os/descriptor_posix.h"
#include "os/streams.h"

namespace shim::os {

void prepare_streams() { std::signal(SIGPIPE, SIG_IGN); }

std::size_t read_input(char* buffer, std::size_t size) {
  return read_some(STDIN_FILENO, buffer, size);
}

bool write_stream(Stream stream, std::string_view bytes) {
  return write_all(static_cast<int>(stream), bytes);
}

void await_output_closed() {
  // macOS reports a hang-up only if it is asked for; Linux always does.
  pollfd output{STDOUT_FILENO, POLLHUP, 0};
  while (::poll(&output, 1, -1) <= 0) {
  }
}

bool is_terminal(Stream stream) { return ::isatty(static_cast<int>(stream)) == 1; }

}  // namespace shim::os
