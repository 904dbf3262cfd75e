#include "bench/footprint.h"

#include "support/checks.h"
#include "support/processes.h"

namespace shim::bench {
namespace {

double mebibytes_in(std::int64_t pid, std::string_view file, std::string_view label) {
  const std::string text = test::file_text(cat("/proc/", pid, "/", file));
  const auto at = text.find(label);
  return at == std::string::npos ? 0 : std::stod(text.substr(at + label.size())) / 1024;
}

}  // namespace

double tree_mebibytes(std::int64_t pid) {
  const auto share = [](std::int64_t of) { return mebibytes_in(of, "smaps_rollup", "\nPss:"); };
  double total = share(pid);
  for (const auto& process : test::descendants_of(pid)) total += share(process.pid);
  return total;
}

double peak_mebibytes(std::int64_t pid) { return mebibytes_in(pid, "status", "VmHWM:"); }

double cpu_microseconds(std::int64_t pid) {
  double nanoseconds = 0;
  for (const auto& task : os::list_folder(cat("/proc/", pid, "/task"))) {
    nanoseconds += std::stod(test::file_text(task / "schedstat"));
  }
  return nanoseconds / 1000;
}

}  // namespace shim::bench
