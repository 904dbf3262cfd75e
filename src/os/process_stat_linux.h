#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace shim::os {

/// The fields of /proc/PID/stat that we use.
struct ProcessStat {
  std::string name;
  std::int64_t parent = 0;
  /// In clock ticks since boot.
  std::string start_time;
};

/// None if the process has ended, even if it is still a zombie.
std::optional<ProcessStat> stat_of(std::int64_t pid);

}  // namespace shim::os
