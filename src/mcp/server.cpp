#include "mcp/server.h"

#include <algorithm>

#include "base/utf8.h"

namespace shim::mcp {
namespace {

using rpc::Fault;

/// About how much memory a value takes.
std::size_t memory_size(const json::value& value) {
  std::size_t bytes = sizeof(value);
  if (const auto* string = value.if_string()) {
    bytes += string->size();
  } else if (const auto* array = value.if_array()) {
    for (const auto& element : *array) bytes += memory_size(element);
  } else if (const auto* members = value.if_object()) {
    for (const auto& entry : *members) bytes += entry.key().size() + memory_size(entry.value());
  }
  return bytes;
}

const json::value& arguments_in(const json::value& params) {
  static const json::value kNone;
  const auto* arguments = member(params, "arguments");
  return arguments == nullptr ? kNone : *arguments;
}

json::value failed_call(const Client& client, std::string cause, std::string_view code) {
  return shaped_for(client, to_wire(ToolResult::failure(std::move(cause), code)));
}

}  // namespace

Server::Server(Scheduler& scheduler, rpc::Transport& transport, std::vector<Tool> tools,
               Options options)
    : scheduler_(scheduler),
      transport_(transport),
      tools_(std::move(tools)),
      options_(std::move(options)),
      peer_(
          scheduler, transport,
          {.on_request = [this](std::string_view method, const json::value& params,
                                rpc::Reply reply) { on_request(method, params, std::move(reply)); },
           .on_notification = [this](
                                  std::string_view method,
                                  const json::value& params) { on_notification(method, params); },
           .on_rubbish = [](Fault fault, std::string_view /*line*/,
                            rpc::Reply reply) { reply(std::move(fault)); }},
          kLimits) {}

void Server::end_input() {
  peer_.close("the client has closed its end");
  // A stateless client can no longer come back for a call.
  while (const auto call = find_call([](const auto& entry) { return !entry.call->in_round(); })) {
    call->cancel();
  }
  for (const auto& entry : calls_) entry.call->stop_asking();
}

void Server::cancel_all() {
  while (!calls_.empty()) calls_.front().call->cancel();
}

void Server::on_request(std::string_view method, const json::value& params, rpc::Reply reply) {
  if (method == "initialize") return initialize(params, std::move(reply));
  const bool known = method == "tools/call" || method == "tools/list" || method == "ping" ||
                     (method == "server/discover" && options_.discover);
  if (!known) return reply(Fault{Fault::kUnknownMethod, cat("Method not found: ", method)});

  const auto client = client_of(params, from_handshake_.value_or(Client{}));
  if (!client) return reply(client.error());
  if (!from_handshake_) peer_.omit_unknown_ids(client->wants_no_null_id);
  if (method == "tools/call") return call_tool(*client, params, std::move(reply));
  if (method == "server/discover") return reply(with_instructions(discover_result()));
  if (method == "ping") return reply(json::value(shaped_for(*client, {})));

  json::object result;
  auto& list = result["tools"].emplace_array();
  for (const auto& tool : tools_) list.push_back(listing(tool, !options_.instructions.empty()));
  reply(json::value(cacheable_for(*client, std::move(result))));
}

void Server::on_notification(std::string_view method, const json::value& params) {
  const auto* id = member(params, "requestId");
  if (method != "notifications/cancelled" || id == nullptr) return;
  const auto call = find_call([&](const auto& entry) { return entry.call->id() == *id; });
  if (call) call->cancel();
}

json::value Server::with_instructions(json::object result) const {
  if (!options_.instructions.empty()) result["instructions"] = options_.instructions;
  return result;
}

void Server::initialize(const json::value& params, rpc::Reply reply) {
  if (from_handshake_) {
    return reply(Fault{Fault::kInvalidRequest, "initialize called more than once"});
  }
  from_handshake_ = declared_client(params);
  peer_.omit_unknown_ids(from_handshake_->wants_no_null_id);
  reply(with_instructions(initialize_result(params)));
}

void Server::call_tool(const Client& client, const json::value& params, rpc::Reply reply) {
  const auto name = string_member(params, "name");
  if (!name) return reply(Fault{Fault::kInvalidParams, "tools/call needs the tool's `name`"});
  const Tool* tool = find_tool(*name);
  if (tool == nullptr) {
    return reply(
        failed_call(client, cat("Unknown tool '", utf8::excerpt(*name, 200), "'"), kBadArguments));
  }
  if (find_call([&](const auto& entry) {
        return entry.call->in_round() && entry.call->id() == reply.id();
      })) {
    return reply(Fault{Fault::kInvalidRequest, "A call with this id is still in flight"});
  }

  const auto handle = string_member(params, "requestState");
  if (!handle) return start_call(*tool, client, params, std::move(reply));
  const auto call = find_call([&](const auto& entry) {
    return entry.tool == tool && !entry.call->in_round() && entry.call->handle() == *handle &&
           entry.arguments == arguments_in(params);
  });
  if (call) return call->begin_round(client, params, std::move(reply));
  reply(Fault{Fault::kInvalidParams,
              "This `requestState` is unknown, used, expired, or another call's"});
}

void Server::start_call(const Tool& tool, const Client& client, const json::value& params,
                        rpc::Reply reply) {
  const std::size_t bytes = memory_size(params);
  if (calls_.size() >= kMostCalls || bytes_in_flight_ + bytes > kMostArgumentBytes) {
    return reply(failed_call(
        client,
        cat("Too many calls are waiting: the limit is ", kMostCalls, " calls, with ",
            kMostArgumentBytes >> 20U, " MiB of arguments in all. Call again when some end."),
        "too_many_calls"));
  }
  bytes_in_flight_ += bytes;
  const auto entry = calls_.insert(calls_.end(), {nullptr, &tool, bytes});
  const auto call = std::make_shared<LiveCall>(
      Connection{scheduler_, transport_, peer_, options_.random_token}, tool.name, [this, entry] {
        bytes_in_flight_ -= entry->bytes;
        calls_.erase(entry);
        if (calls_.empty() && options_.on_idle) options_.on_idle();
      });
  entry->call = call;
  call->begin_round(client, params, std::move(reply));
  if (client.stateless) entry->arguments = arguments_in(params);
  tool.run(arguments_in(params), call);
}

const Tool* Server::find_tool(std::string_view name) const {
  const auto found = std::find_if(tools_.begin(), tools_.end(), [&](const Tool& tool) {
    return tool.name == name || std::count(tool.aliases.begin(), tool.aliases.end(), name) > 0;
  });
  return found == tools_.end() ? nullptr : &*found;
}

std::shared_ptr<LiveCall> Server::find_call(
    const std::function<bool(const InFlight&)>& wanted) const {
  const auto found = std::find_if(calls_.begin(), calls_.end(), wanted);
  return found == calls_.end() ? nullptr : found->call;
}

}  // namespace shim::mcp
