#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "mcp/revision.h"
#include "mcp/tool_result.h"

namespace shim::mcp {

/// Why a question got no answer.
enum class Unanswered {
  /// The client cannot be asked, has gone, or sent an error.
  kNoAnswer,
  /// A stateless client would fail the call at one more round, so the call should end now.
  kOutOfRounds,
};

/// What the log says of a call besides its tool, time and outcome. Empty parts are left out.
struct LogFacts {
  std::string thread;
  std::string model;
  std::int64_t tokens = 0;
};

/// One tool call, as its tool sees it. Nothing is sent for it after its result or its cancellation.
class Call {
public:
  using OnAnswer = std::function<void(Result<json::value, Unanswered>)>;
  /// An open question. Destroying its last copy withdraws it.
  using Question = std::shared_ptr<void>;

  virtual ~Call() = default;

  /// The id of the client's request.
  virtual const json::value& id() const = 0;
  virtual const Client& client() const = 0;

  /// Sends the result. Later calls do nothing.
  virtual void finish(ToolResult result) = 0;

  /// Sends a notification, unless the client is far behind with its reading.
  virtual void notify(std::string_view method, json::value params) = 0;

  /// Says what the call is doing, if the client gave a progress token.
  virtual void progress(std::string message) = 0;

  /// Asks the user through `elicitation/create`. `on_answer` is called at most once, and never from
  /// inside this call.
  [[nodiscard]] virtual Question ask(json::object params, OnAnswer on_answer) = 0;

  /// `action` runs if the client gives up on the call before it is finished.
  virtual void on_cancel(std::function<void()> action) = 0;

  /// Logged when the call is finished, or after its cancel action.
  LogFacts log_facts;
};

using CallPtr = std::shared_ptr<Call>;

}  // namespace shim::mcp
