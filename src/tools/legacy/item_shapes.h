#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "base/codec.h"
#include "codex/protocol.h"

namespace shim::tools::legacy {

/// The `item` of `item_started` and `item_completed`; null for a kind that has no such shape.
json::value item_shape(const protocol::ThreadItem& item);

// The parts that items share with the older events.

std::string file_url(std::string path);

/// What the command is, and with `exit_code` and the rest once it has them.
void put_command(ObjectWriter& out, const protocol::ThreadItem::CommandExecution& command);

void put_duration(ObjectWriter& out, std::optional<std::int64_t> milliseconds);

json::value tool_result(const protocol::ThreadItem::McpToolCall& tool);

void put_search(ObjectWriter& out, const protocol::ThreadItem::WebSearch& search);

}  // namespace shim::tools::legacy
