#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

#include "base/json.h"
#include "support/places.h"

namespace shim::test {

/// The messages between us and one app-server process.
struct Wire {
  std::int64_t pid = 0;
  std::vector<json::value> sent;
  std::vector<json::value> received;
};

/// What the tap has copied into `folder` so far, by pid. A line that is no JSON is a string.
std::vector<Wire> read_wires(const std::filesystem::path& folder);

enum class Sender { kClient, kServer };

/// What is wrong with each message of one side, by the release's own schema. Checking the server's
/// side keeps a fake app-server honest.
std::vector<std::string> wire_faults(const Wire& wire, Sender sender = Sender::kClient,
                                     const std::string& release = codex_release());

}  // namespace shim::test
