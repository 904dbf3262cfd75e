#include "os/process_stat_linux.h"

#include <cstdlib>

#include "base/text.h"
#include "os/files.h"

namespace shim::os {

std::optional<ProcessStat> stat_of(std::int64_t pid) {
  // The file reads "pid (name) state parent ...", where the name may hold anything.
  constexpr std::size_t kStartTime = 19;
  const auto text = read_file(cat("/proc/", pid, "/stat"));
  const auto name_end = text ? text->rfind(')') : std::string::npos;
  if (name_end == std::string::npos) return std::nullopt;
  const auto fields = split(trim(std::string_view(*text).substr(name_end + 1)), ' ');
  if (fields.size() <= kStartTime || fields[0] == "Z" || fields[0] == "X") return std::nullopt;
  const auto name_start = text->find('(') + 1;
  return ProcessStat{text->substr(name_start, name_end - name_start),
                     std::strtoll(std::string(fields[1]).c_str(), nullptr, 10),
                     std::string(fields[kStartTime])};
}

}  // namespace shim::os
