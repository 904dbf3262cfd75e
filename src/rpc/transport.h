#pragma once

#include <string>

namespace shim::rpc {

/// Where a peer's lines go.
class Transport {
public:
  virtual ~Transport() = default;

  /// Queues one line, which ends in a line feed. It never blocks and never calls back.
  virtual void send(std::string line) = 0;

  /// The same, for a line that may wait a moment for others to share a write. The order holds.
  virtual void send_soon(std::string line) { send(std::move(line)); }

  /// The bytes queued and not yet taken by the other side.
  virtual std::size_t backlog() const { return 0; }
};

}  // namespace shim::rpc
