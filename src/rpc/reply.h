#pragma once

#include <functional>
#include <optional>
#include <string>

#include "base/json.h"

namespace shim::rpc {

/// A JSON-RPC error.
struct Fault {
  static constexpr int kParse = -32700;
  static constexpr int kInvalidRequest = -32600;
  static constexpr int kUnknownMethod = -32601;
  static constexpr int kInvalidParams = -32602;
  static constexpr int kInternal = -32603;
  // These two say what became of our own request, and never cross the wire.
  static constexpr int kTimedOut = 1;
  static constexpr int kClosed = 2;

  int code = kInternal;
  std::string message;
  json::value data;
};

/// The result of a request, or its error.
using Answer = Result<json::value, Fault>;

/// The duty to answer one request, exactly once. Destroyed unused, it answers with an error.
class Reply {
public:
  /// Gets no answer if the reply is dropped.
  using Sink = std::function<void(const json::value& id, std::optional<Answer>)>;

  Reply(json::value id, Sink sink) : id_(std::move(id)), sink_(std::move(sink)) {}
  Reply(Reply&& other) noexcept;
  Reply& operator=(Reply&&) = delete;
  ~Reply();

  const json::value& id() const { return id_; }

  /// Answers. Later calls do nothing.
  void operator()(Answer answer) { settle(std::move(answer)); }

  /// Leaves the request unanswered for good, as a cancelled one must be.
  void drop() { settle(std::nullopt); }

private:
  void settle(std::optional<Answer> answer);

  json::value id_;
  Sink sink_;
};

}  // namespace shim::rpc
