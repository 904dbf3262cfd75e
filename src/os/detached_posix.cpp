#include <csignal>

#ifdef __APPLE__
#include <libproc.h>
#include <sys/proc.h>
#endif

#include "base/text.h"
#include "os/detached.h"

namespace shim::os {
namespace {

void signal_group(const ProcessMark& process, int number) {
  // To kill(), -1 means every process.
  if (process.pid > 1 && still_runs(process)) ::kill(-static_cast<pid_t>(process.pid), number);
}

}  // namespace

#ifdef __APPLE__
std::optional<ProcessMark> mark_of(std::int64_t pid) {
  proc_bsdinfo info{};
  const int size = ::proc_pidinfo(static_cast<int>(pid), PROC_PIDTBSDINFO, 0, &info, sizeof info);
  if (size != static_cast<int>(sizeof info) || info.pbi_status == SZOMB) return std::nullopt;
  return ProcessMark{pid, cat(info.pbi_start_tvsec, ".", info.pbi_start_tvusec)};
}
#endif

void terminate_detached(const ProcessMark& process) { signal_group(process, SIGTERM); }

void kill_detached(const ProcessMark& process) { signal_group(process, SIGKILL); }

}  // namespace shim::os
