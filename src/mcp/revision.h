#pragma once

#include <string_view>

#include "rpc/reply.h"

// What differs between MCP's revisions. Up to 2025-11-25 a handshake declares the client once;
// from 2026-07-28 each request does so in its `_meta`.
namespace shim::mcp {

/// The client behind one request.
struct Client {
  bool stateless = false;
  bool shows_forms = false;
  bool shows_urls = false;
  /// From 2025-11-25, an error about a message whose id cannot be read has no `id`.
  bool wants_no_null_id = false;
  /// The name in its `clientInfo`; empty if there is none.
  std::string name;
};

/// The client that an `initialize` request declares.
Client declared_client(const json::value& params);

/// The client of a request: as its `_meta` declares it, or else `from_handshake`.
Result<Client, rpc::Fault> client_of(const json::value& params, Client from_handshake);

json::object initialize_result(const json::value& params);
json::object discover_result();

/// `result` in the form that this client's revision wants.
json::object shaped_for(const Client& client, json::object result);

/// As `shaped_for`, for a list that a stateless client may keep.
json::object cacheable_for(const Client& client, json::object result);

}  // namespace shim::mcp
