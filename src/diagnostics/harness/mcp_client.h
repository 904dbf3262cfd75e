#pragma once

#include <deque>
#include <memory>

#include "diagnostics/harness/tool_result.h"
#include "os/child.h"
#include "rpc/peer.h"

namespace shim::diagnostics {

struct Handshake {
  std::string revision = "2025-11-25";
  /// `{{"elicitation", json::object()}}` invites approval requests.
  json::object capabilities;
};

/// A request or a notification from the server.
struct ServerMessage {
  std::string method;
  json::value params;
};

/// A tool call that has been sent. Copies are the same call.
struct PendingCall {
  rpc::Peer::RequestId id = 0;
  std::shared_ptr<std::optional<ToolResult>> result;

  bool done() const { return result->has_value(); }
};

/// An MCP client of a server that it starts. The functions that return an answer run the event
/// loop until it comes, so no callback may use them.
class McpClient : private rpc::Transport {
public:
  explicit McpClient(os::EventLoop& loop);

  Result<> start(const os::Command& server);

  /// Sends `initialize`, and then `notifications/initialized`.
  rpc::Answer initialize(const Handshake& handshake = {});

  rpc::Answer request(std::string_view method, json::value params = nullptr);

  /// `meta` is the call's `_meta`, where a `progressToken` goes.
  PendingCall begin(std::string_view tool, json::object arguments, json::object meta = {});
  ToolResult await(const PendingCall& call);
  ToolResult call(std::string_view tool, json::object arguments, json::object meta = {});

  /// Sends `notifications/cancelled`. A result that comes all the same still marks the call done.
  void cancel(const PendingCall& call);

  /// Closes the server's input and waits for its exit; none if it outlasts `timeout`.
  std::optional<os::ExitStatus> close();

  /// Writes these bytes as they are, so the caller must add the line end.
  void send(std::string line) override { child_->send(std::move(line)); }

  /// The number of calls that have no result. It includes cancelled calls, which never get one.
  std::size_t unanswered_calls() const { return unanswered_calls_; }

  rpc::Peer& peer() { return peer_; }
  os::Child& process() { return *child_; }

  /// The params of the notifications called `method`, oldest first.
  std::vector<json::value> notified(std::string_view method) const;

  /// The `msg` of each `codex/event`, or of those of one type.
  std::vector<json::value> events(std::string_view type = {}) const;

  /// How long to wait for any one answer.
  Duration timeout = 60s;
  /// Answers `elicitation/create`, now or later. With none, the method is unknown.
  std::function<void(const json::value& params, rpc::Reply)> on_elicitation;
  std::function<void(const ServerMessage&)> on_notification;

  /// Whether `lines`, `notifications` and `requests` are kept. Long runs turn this off.
  bool recording = true;
  std::deque<std::string> lines;
  std::deque<ServerMessage> notifications;
  std::deque<ServerMessage> requests;

  /// Lines of output that were no JSON-RPC.
  std::vector<std::string> rubbish;
  std::string error_output;
  std::optional<os::ExitStatus> exit_status;

private:
  void handle_request(std::string_view method, json::value params, rpc::Reply reply);
  void handle_notification(std::string_view method, json::value params);
  void handle_exit(os::ExitStatus status);

  os::EventLoop& loop_;
  std::unique_ptr<os::Child> child_;
  std::size_t unanswered_calls_ = 0;
  rpc::Framer recorder_;
  rpc::Peer peer_;
};

}  // namespace shim::diagnostics
