#include "os/launch_posix.h"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

// Boost.Process 1.81 uses these without including them.
#include <boost/optional.hpp>
#include <boost/type_traits/is_unsigned.hpp>
#include <boost/type_traits/make_unsigned.hpp>

#include <boost/version.hpp>
#if BOOST_VERSION < 108600
#define BOOST_PROCESS_USE_STD_FS
#endif
#include <boost/process/v2/default_launcher.hpp>

#include "base/text.h"
#include "os/descriptor_posix.h"

namespace shim::os {
namespace {

namespace process = boost::process::v2;
using boost::system::error_code;

std::vector<const char*> pointers_to(const std::vector<std::string>& strings) {
  std::vector<const char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (const auto& text : strings) pointers.push_back(text.c_str());
  pointers.push_back(nullptr);
  return pointers;
}

std::vector<std::string> arguments_of(const Command& command) {
  std::vector<std::string> args{command.program};
  args.insert(args.end(), command.args.begin(), command.args.end());
  return args;
}

/// Closes all descriptors but those in `fd_whitelist`, in each system's own way.
struct DescriptorCloser : process::posix::default_launcher {
  using default_launcher::close_all_fds;
};

/// Returns only in a new child, or if there is none. The parent writes the child's pid and exits.
bool continue_in_grandchild(int pid_pipe) {
  const pid_t pid = ::fork();
  if (pid <= 0) return pid == 0;
  ::_exit(::write(pid_pipe, &pid, sizeof pid) == sizeof pid ? 0 : 1);
}

bool prepare_child(const Command& command, const std::array<int, 3>& streams) {
  std::signal(SIGPIPE, SIG_DFL);
  if (::setsid() < 0) return false;
  for (int target = 0; target < 3; ++target) {
    if (::dup2(streams[target], target) < 0) return false;
  }
  return command.directory.empty() || ::chdir(command.directory.c_str()) == 0;
}

/// If `grandchild_pid_pipe` is not -1, the program runs in a grandchild, whose pid is written
/// there.
///
/// Boost's own launcher allocates memory after the fork. That never returns if another thread held
/// the allocator's lock, as it may under a sanitizer.
Result<pid_t> fork_and_exec(const Command& command, const std::array<int, 3>& streams,
                            int grandchild_pid_pipe) {
  const auto args = arguments_of(command);
  const auto env = command.full_environment();
  const auto argv = pointers_to(args);
  const auto envp = pointers_to(env);
  auto failures = make_pipe();
  if (!failures) return failures.error();
  DescriptorCloser closer;
  closer.fd_whitelist.push_back(failures->write.get());

  const pid_t pid = ::fork();
  if (pid == 0) {
    if ((grandchild_pid_pipe < 0 || continue_in_grandchild(grandchild_pid_pipe)) &&
        prepare_child(command, streams)) {
      error_code failure;
      closer.close_all_fds(failure);
      if (!failure)
        ::execve(argv[0], const_cast<char* const*>(argv.data()),
                 const_cast<char* const*>(envp.data()));
    }
    const int cause = errno;
    ::_exit(::write(failures->write.get(), &cause, sizeof cause) == sizeof cause ? 127 : 126);
  }
  if (pid > 0) {
    failures->write = Descriptor();
    int cause = 0;
    // The pipe closes with nothing in it when the program starts.
    if (read_some(failures->read.get(), reinterpret_cast<char*>(&cause), sizeof cause) == 0)
      return pid;
    ::waitpid(pid, nullptr, 0);
    errno = cause;
  }
  return system_error(cat("cannot run ", command.program.string()));
}

}  // namespace

Result<pid_t> launch(const Command& command, const std::array<int, 3>& streams) {
  return fork_and_exec(command, streams, -1);
}

Result<std::int64_t> start_detached(const Command& command, const std::filesystem::path& log) {
  const Descriptor input(::open("/dev/null", O_RDONLY | O_CLOEXEC));
  const Descriptor output(
      ::open(log.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC, 0600));
  if (!input || !output) return system_error(cat("cannot open ", log.string()));
  auto pipe = make_pipe();
  if (!pipe) return pipe.error();

  const auto middle =
      fork_and_exec(command, {input.get(), output.get(), output.get()}, pipe->write.get());
  if (!middle) return middle.error();
  while (::waitpid(*middle, nullptr, 0) < 0 && errno == EINTR) {
  }
  pipe->write = Descriptor();
  pid_t pid = 0;
  read_some(pipe->read.get(), reinterpret_cast<char*>(&pid), sizeof pid);
  return pid;
}

Error become(const Command& command) {
  const auto args = arguments_of(command);
  const std::vector<std::string> env = command.full_environment();
  ::execve(command.program.c_str(), const_cast<char* const*>(pointers_to(args).data()),
           const_cast<char* const*>(pointers_to(env).data()));
  return system_error(cat("cannot run ", command.program.string()));
}

}  // namespace shim::os
