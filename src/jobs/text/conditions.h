#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace shim::jobs {

/// The first line of a report's Success Conditions section that admits that a condition is not met.
std::optional<std::string> unmet_condition(std::string_view section);

/// The same for a message with no such section, in which only a label in capitals, such as NOT MET,
/// counts.
std::optional<std::string> unmet_label(std::string_view message);

}  // namespace shim::jobs
