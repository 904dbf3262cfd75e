#pragma once

#include <functional>
#include <list>
#include <vector>

#include "mcp/live_call.h"
#include "mcp/tool.h"

namespace shim::mcp {

/// The MCP side of one connection: the handshake, the list of tools, and the calls in flight.
class Server {
public:
  static constexpr std::size_t kMostCalls = 1000;
  /// The most memory that the arguments of all calls in flight may take together.
  static constexpr std::size_t kMostArgumentBytes = std::size_t{128} << 20U;
  /// Clients drop the connection on a longer line than `line_out`.
  static constexpr rpc::Limits kLimits{.line_in = std::size_t{64} << 20U,
                                       .line_out = std::size_t{10} << 20U,
                                       .depth = 64,
                                       .values = 1'000'000};

  struct Options {
    /// Whether to answer `server/discover`, which moves Claude Code to the stateless revision.
    bool discover = false;
    /// Tells the client's model which tool is for what. With it, every tool lists all its hints.
    std::string instructions;
    std::function<std::string()> random_token;
    /// Called when the last call in flight has ended.
    std::function<void()> on_idle;
  };

  Server(Scheduler& scheduler, rpc::Transport& transport, std::vector<Tool> tools, Options options);
  ~Server() { cancel_all(); }

  void receive(std::string_view bytes) { peer_.receive(bytes); }

  /// Tells the server that its input has ended. Calls in flight go on, with no one to answer their
  /// questions.
  void end_input();

  void cancel_all();

  bool idle() const { return calls_.empty(); }

private:
  struct InFlight {
    std::shared_ptr<LiveCall> call;
    const Tool* tool;
    std::size_t bytes;
    /// Kept for a stateless client, which must repeat them.
    json::value arguments;
  };

  void on_request(std::string_view method, const json::value& params, rpc::Reply reply);
  void on_notification(std::string_view method, const json::value& params);
  json::value with_instructions(json::object result) const;
  void initialize(const json::value& params, rpc::Reply reply);
  void call_tool(const Client& client, const json::value& params, rpc::Reply reply);
  void start_call(const Tool& tool, const Client& client, const json::value& params,
                  rpc::Reply reply);
  const Tool* find_tool(std::string_view name) const;
  std::shared_ptr<LiveCall> find_call(const std::function<bool(const InFlight&)>& wanted) const;

  Scheduler& scheduler_;
  rpc::Transport& transport_;
  std::vector<Tool> tools_;
  Options options_;
  rpc::Peer peer_;
  std::optional<Client> from_handshake_;
  std::list<InFlight> calls_;
  std::size_t bytes_in_flight_ = 0;
};

}  // namespace shim::mcp
