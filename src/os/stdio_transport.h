#pragma once

#include <functional>
#include <memory>
#include <string_view>

#include "os/event_loop.h"
#include "rpc/transport.h"

namespace shim::os {

class StreamWriter;

/// This process's standard streams as a transport, served by blocking threads.
/// While it lives, the log does not block either.
class StdioTransport : public rpc::Transport {
public:
  struct Handlers {
    std::function<void(std::string_view bytes)> on_input;
    std::function<void()> on_input_end;
    std::function<void()> on_output_closed;
  };

  explicit StdioTransport(EventLoop& loop);
  /// Blocks until the output is written or closed.
  ~StdioTransport() override;

  /// Starts to read. Reading pauses while much output waits, which bounds our memory.
  void start(Handlers handlers);

  void send(std::string line) override;
  void send_soon(std::string line) override;
  std::size_t backlog() const override;

private:
  struct Shared;

  void flush();

  EventLoop& loop_;
  std::shared_ptr<Shared> shared_;
  std::shared_ptr<StreamWriter> output_;
  std::string held_;
  Timer next_flush_;
};

}  // namespace shim::os
