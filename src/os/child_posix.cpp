#include <sys/wait.h>

#include <boost/asio/io_context.hpp>
#include <boost/asio/posix/stream_descriptor.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/write.hpp>
#include <csignal>

#include "os/child.h"
#include "os/descriptor_posix.h"
#include "os/launch_posix.h"
#include "os/orphans.h"
#include "os/streams.h"

namespace shim::os {
namespace {

namespace asio = boost::asio;

/// A running child and its pipes. Pending operations keep it alive until the child is reaped.
class Running : public std::enable_shared_from_this<Running> {
public:
  Running(EventLoop& loop, Child::Handlers handlers)
      : loop_(loop),
        handlers_(std::move(handlers)),
        child_ended_(loop.io(), SIGCHLD),
        input_(loop.io()),
        output_{asio::posix::stream_descriptor(loop.io()), handlers_.on_output},
        errors_{asio::posix::stream_descriptor(loop.io()), handlers_.on_error_output} {}

  void watch(pid_t pid, Descriptor input, Descriptor output, Descriptor errors) {
    pid_ = pid;
    set_own_child(pid, true);
    input_.assign(input.release());
    output_.pipe.assign(output.release());
    errors_.pipe.assign(errors.release());
    read(output_);
    read(errors_);
    await_exit();
  }

  pid_t pid() const { return pid_; }
  std::size_t backlog() const { return queued_.size() + writing_.size(); }

  void write(std::string bytes) {
    if (closing_) return;
    queued_ = queued_.empty() ? std::move(bytes) : std::move(queued_) + bytes;
    flush();
  }

  void close_input() {
    closing_ = true;
    flush();
  }

  /// A reaped child's pid may already be another process's.
  void signal(int number, bool group) const {
    if (!status_) ::kill(group ? -pid_ : pid_, number);
  }

  void abandon() {
    abandoned_ = true;
    close(input_);
  }

private:
  static constexpr std::size_t kChunk = std::size_t{64} << 10U;

  struct Source {
    asio::posix::stream_descriptor pipe;
    const std::function<void(std::string_view)>& deliver;
    std::unique_ptr<char[]> buffer = std::make_unique_for_overwrite<char[]>(kChunk);
  };

  static void close(asio::posix::stream_descriptor& pipe) {
    boost::system::error_code ignored;
    pipe.close(ignored);
  }

  void flush() {
    if (!writing_.empty()) return;
    if (queued_.empty()) return closing_ ? close(input_) : void();
    writing_.swap(queued_);
    asio::async_write(input_, asio::buffer(writing_),
                      [self = shared_from_this()](auto /*failure*/, std::size_t /*size*/) {
                        std::string().swap(self->writing_);
                        self->flush();
                      });
  }

  void read(Source& source) {
    source.pipe.async_read_some(
        asio::buffer(source.buffer.get(), kChunk),
        [self = shared_from_this(), &source](auto failure, std::size_t size) {
          if (failure) {
            close(source.pipe);
            return self->report_exit();
          }
          if (!self->abandoned_ && source.deliver) source.deliver({source.buffer.get(), size});
          self->read(source);
        });
  }

  void await_exit() {
    int status = 0;
    const bool ended = ::waitpid(pid_, &status, WNOHANG) == pid_;
    if (ended) set_own_child(pid_, false);
    reap_adopted();
    if (!ended) {
      return child_ended_.async_wait(
          [self = shared_from_this()](auto /*failure*/, int /*signal*/) { self->await_exit(); });
    }
    status_ = WIFSIGNALED(status) ? ExitStatus{.signal = WTERMSIG(status)}
                                  : ExitStatus{.code = WEXITSTATUS(status)};
    close(input_);
    // A descendant may hold the pipes open for ever.
    stop_reading_ = loop_.after(250ms, [this] {
      close(output_.pipe);
      close(errors_.pipe);
    });
    report_exit();
  }

  void report_exit() {
    if (!status_ || output_.pipe.is_open() || errors_.pipe.is_open() || abandoned_) return;
    abandoned_ = true;
    if (handlers_.on_exit) handlers_.on_exit(*status_);
  }

  EventLoop& loop_;
  Child::Handlers handlers_;
  asio::signal_set child_ended_;
  asio::posix::stream_descriptor input_;
  Source output_;
  Source errors_;
  pid_t pid_ = 0;
  std::string queued_;
  std::string writing_;
  bool closing_ = false;
  bool abandoned_ = false;
  std::optional<ExitStatus> status_;
  Timer stop_reading_;
};

class PosixChild : public Child {
public:
  explicit PosixChild(std::shared_ptr<Running> running) : running_(std::move(running)) {}
  ~PosixChild() override { running_->abandon(); }

  void send(std::string line) override { running_->write(std::move(line)); }
  std::size_t backlog() const override { return running_->backlog(); }
  std::int64_t pid() const override { return running_->pid(); }
  void close_input() override { running_->close_input(); }
  void terminate() override { running_->signal(SIGTERM, false); }
  void kill() override { running_->signal(SIGKILL, true); }

private:
  std::shared_ptr<Running> running_;
};

}  // namespace

Result<std::unique_ptr<Child>> start_child(EventLoop& loop, const Command& command,
                                           Child::Handlers handlers) {
  prepare_streams();
  auto input = make_pipe();
  auto output = make_pipe();
  auto errors = make_pipe();
  for (const auto* pipe : {&input, &output, &errors}) {
    if (!*pipe) return pipe->error();
  }
  auto running = std::make_shared<Running>(loop, std::move(handlers));
  const auto pid = launch(command, {input->read.get(), output->write.get(), errors->write.get()});
  if (!pid) return pid.error();
  running->watch(*pid, std::move(input->write), std::move(output->read), std::move(errors->read));
  return std::make_unique<PosixChild>(std::move(running));
}

}  // namespace shim::os
