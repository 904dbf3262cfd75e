#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "opencode/policy/rules.h"

// OpenCode's models, sessions, messages and requests, in one form for both 1.x and 2.x.
namespace shim::opencode {

/// Milliseconds since 1970, as OpenCode counts them.
using Timestamp = std::int64_t;

inline Timestamp timestamp_now() {
  const auto since = std::chrono::system_clock::now().time_since_epoch();
  return std::chrono::duration_cast<std::chrono::milliseconds>(since).count();
}

using Hours = std::chrono::duration<double, std::chrono::hours::period>;

/// Whether less than `span` has passed since `time`.
inline bool is_within(Timestamp time, Hours span) {
  return span > Hours::zero() && std::chrono::milliseconds(timestamp_now() - time) < span;
}

/// What we keep of a model. OpenCode's own entry also holds the provider's API key, which must go
/// no further.
struct Model {
  std::string provider;
  std::string id;
  std::int64_t context_limit = 0;

  std::string name() const { return provider + "/" + id; }
};

struct Session {
  std::string id;
  /// Empty for a primary session.
  std::string parent_id;
  std::string agent;
  std::string model;
  Rules rules;
  Timestamp updated_at = 0;
  /// The tokens that the session has ever used, and so no less than its context. It is none if
  /// OpenCode does not say.
  std::optional<std::int64_t> lifetime_tokens;
};

/// Whether this names the shell, as a tool or as a permission.
constexpr bool is_shell(std::string_view name) { return name == "bash" || name == "shell"; }

struct ToolCall {
  std::string id;
  /// The line and the folder of a shell call, once its arguments have arrived.
  std::string command;
  std::string workdir;
  std::string tool;
  /// The files, address or sub-agent that another tool was to act on, if its arguments name any.
  std::string target;
  /// Why the call failed or was refused. It is empty otherwise.
  std::string error;
};

struct Message {
  enum class Kind {
    kPrompt,
    /// A message from OpenCode itself to the model, such as a background sub-agent's result.
    kSynthetic,
    /// A message from OpenCode itself that a background command has ended. The command may be an
    /// earlier task's.
    kShellNotice,
    /// One response of the model.
    kReply,
    /// On 1.x, a request for a summary. Until it is met, it takes the turn of any prompt.
    kSummaryRequest,
    kSummary,
    /// The end of a turn, which 2.x alone marks.
    kEnd,
    kOther,
  };

  std::string id;
  Kind kind = Kind::kOther;
  Timestamp created_at = 0;
  /// The text of a reply. Other kinds of message have none.
  std::string text;
  /// Why a reply ended, such as "stop" or "tool-calls"; empty if it has not.
  std::string finish;
  std::string error;
  /// The size of the context after a reply.
  std::int64_t tokens = 0;
  std::vector<ToolCall> calls;

  /// Whether this reply broke off, so that the next one may go on with its text.
  bool is_cut() const {
    return kind == Kind::kReply && calls.empty() &&
           (finish == "length" || finish == "unknown" || finish == "error" || !error.empty());
  }
};

/// How many of a session's last messages are read at first: enough for an answer, a summary after
/// it and a further answer. Each may hold long tool output.
inline constexpr int kMessageWindow = 8;

/// A request for approval.
struct Permission {
  std::string id;
  /// The session that asks, which may be a sub-agent's.
  std::string session_id;
  std::string permission;
  std::vector<std::string> patterns;
  /// What `always` would allow; empty if OpenCode does not say.
  std::vector<std::string> always;
  /// The diff or the whole command, where OpenCode gives it.
  std::string detail;
  /// Where a command would run, as the model gave it; empty for the project.
  std::string workdir;
  /// The tool call that asks, if OpenCode says.
  std::string message_id;
  std::string call_id;
};

enum class Response { kOnce, kAlways, kReject };

constexpr std::string_view name_of(Response response) {
  if (response == Response::kOnce) return "once";
  return response == Response::kAlways ? "always" : "reject";
}

}  // namespace shim::opencode
