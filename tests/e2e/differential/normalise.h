#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/json.h"

namespace shim::test {

std::string replaced(std::string text, std::string_view part, std::string_view by);

/// Events and approval requests, with `$REQUEST` wherever they rightly name the request `id`.
json::array with_request_named(json::array messages, std::int64_t id);

/// With placeholders for what differs from run to run. Equal ids stay equal, and others apart.
json::value normalised(const json::value& transcript, const std::string& root,
                       const std::string& thread_id);

}  // namespace shim::test
