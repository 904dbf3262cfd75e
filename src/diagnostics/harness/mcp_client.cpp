#include "diagnostics/harness/mcp_client.h"

#include "base/text.h"
#include "base/version.h"
#include "os/await.h"

namespace shim::diagnostics {

McpClient::McpClient(os::EventLoop& loop)
    : loop_(loop),
      recorder_(rpc::kUnlimited, {.on_line = [this](auto line) { lines.emplace_back(line); }}),
      peer_(loop, *this,
            {.on_request = std::bind_front(&McpClient::handle_request, this),
             .on_notification = std::bind_front(&McpClient::handle_notification, this),
             .on_rubbish = [this](const rpc::Fault&, std::string_view line, rpc::Reply reply) {
               rubbish.emplace_back(line);
               reply.drop();
             }}) {}

Result<> McpClient::start(const os::Command& server) {
  const auto on_output = [this](std::string_view bytes) {
    if (recording) recorder_.feed(bytes);
    peer_.receive(bytes);
  };
  auto child = os::start_child(loop_, server,
                               {.on_output = on_output,
                                .on_error_output = [this](auto bytes) { error_output += bytes; },
                                .on_exit = std::bind_front(&McpClient::handle_exit, this)});
  if (!child) return child.error();
  child_ = std::move(*child);
  return {};
}

rpc::Answer McpClient::initialize(const Handshake& handshake) {
  json::object params{{"protocolVersion", handshake.revision}};
  params["capabilities"] = handshake.capabilities;
  params["clientInfo"] = {{"name", kProgramName}, {"version", program_version()}};
  auto answer = request("initialize", std::move(params));
  if (answer) peer_.notify("notifications/initialized");
  return answer;
}

rpc::Answer McpClient::request(std::string_view method, json::value params) {
  return os::await<rpc::Answer>(
      loop_, [&](auto done) { peer_.request(method, std::move(params), timeout, done); });
}

PendingCall McpClient::begin(std::string_view tool, json::object arguments, json::object meta) {
  json::object params{{"name", tool}};
  params["arguments"] = std::move(arguments);
  if (!meta.empty()) params["_meta"] = std::move(meta);
  auto result = std::make_shared<std::optional<ToolResult>>();
  const auto on_answer = [this, result](rpc::Answer given) {
    --unanswered_calls_;
    result->emplace(std::move(given));
  };
  ++unanswered_calls_;
  return {peer_.request("tools/call", std::move(params), std::nullopt, on_answer), result};
}

ToolResult McpClient::await(const PendingCall& call) {
  if (loop_.run_until([&] { return call.done(); }, timeout)) return **call.result;
  return ToolResult(rpc::Fault{rpc::Fault::kTimedOut, cat("no result in ", timeout / 1s, " s")});
}

ToolResult McpClient::call(std::string_view tool, json::object arguments, json::object meta) {
  return await(begin(tool, std::move(arguments), std::move(meta)));
}

void McpClient::cancel(const PendingCall& call) {
  peer_.notify("notifications/cancelled", json::object{{"requestId", call.id}});
}

std::optional<os::ExitStatus> McpClient::close() {
  child_->close_input();
  loop_.run_until([this] { return exit_status.has_value(); }, timeout);
  return exit_status;
}

std::vector<json::value> McpClient::notified(std::string_view method) const {
  std::vector<json::value> found;
  for (const auto& message : notifications) {
    if (message.method == method) found.push_back(message.params);
  }
  return found;
}

std::vector<json::value> McpClient::events(std::string_view type) const {
  std::vector<json::value> found;
  for (const auto& message : notifications) {
    const auto* event = message.method == "codex/event" ? member(message.params, "msg") : nullptr;
    if (event != nullptr && (type.empty() || string_member(*event, "type") == type)) {
      found.push_back(*event);
    }
  }
  return found;
}

void McpClient::handle_request(std::string_view method, json::value params, rpc::Reply reply) {
  const ServerMessage message{std::string(method), std::move(params)};
  if (recording) requests.push_back(message);
  if (method == "elicitation/create" && on_elicitation) {
    return on_elicitation(message.params, std::move(reply));
  }
  reply(rpc::Fault{rpc::Fault::kUnknownMethod, cat("Unknown method ", method)});
}

void McpClient::handle_notification(std::string_view method, json::value params) {
  ServerMessage message{std::string(method), std::move(params)};
  if (on_notification) on_notification(message);
  if (recording) notifications.push_back(std::move(message));
}

void McpClient::handle_exit(os::ExitStatus status) {
  exit_status = status;
  const std::string_view said = trim(error_output);
  peer_.close(cat("the server ended with ", status.describe(), said.empty() ? "" : ": ",
                  said.substr(said.rfind('\n') + 1)));
}

}  // namespace shim::diagnostics
