#include "base/text.h"
#include "os/detached.h"
#include "os/files.h"
#include "os/process_stat_linux.h"

namespace shim::os {

std::optional<ProcessMark> mark_of(std::int64_t pid) {
  const auto stat = stat_of(pid);
  if (!stat) return std::nullopt;
  // Start times count from boot, so only the boot's id makes them unique.
  const auto boot = read_file("/proc/sys/kernel/random/boot_id");
  return ProcessMark{pid, cat(boot ? trim(*boot) : "", "+", stat->start_time)};
}

}  // namespace shim::os
