#pragma once

#include <string>
#include <vector>

#include "base/json.h"

namespace shim::test {

struct Difference {
  /// `-` if only the removed server has it, `+` if only we do, `~` if the values differ; and then
  /// the place, such as "-exec_command_end.stdout" or "+result.structuredContent.turnId".
  std::string place;
  std::string values;
};

/// Between two transcripts. An event out of order is missing at one point and extra at another.
std::vector<Difference> differences(const json::value& legacy, const json::value& ours);

}  // namespace shim::test
