#pragma once

#include <string>
#include <utility>
#include <vector>

#include "base/json.h"
#include "rpc/transport.h"

namespace shim::test {

/// A transport that keeps what is sent.
class LineRecorder : public rpc::Transport {
public:
  void send(std::string line) override {
    line.pop_back();
    lines.push_back(std::move(line));
  }

  std::size_t backlog() const override { return pretended_backlog; }

  /// The oldest line not yet taken, or "nothing".
  std::string take() {
    if (lines.empty()) return "nothing";
    std::string line = std::move(lines.front());
    lines.erase(lines.begin());
    return line;
  }

  /// The same, parsed; null if there is none.
  json::value take_json() {
    auto message = parse_json(take());
    return message ? std::move(*message) : json::value();
  }

  std::vector<std::string> lines;
  std::size_t pretended_backlog = 0;
};

}  // namespace shim::test
