#include "support/processes.h"

#include <algorithm>
#include <optional>

#include "base/text.h"
#include "os/files.h"

namespace shim::test {
namespace {

std::string proc_file(std::int64_t pid, std::string_view name) {
  auto text = os::read_file(cat("/proc/", pid, "/", name));
  return text ? std::move(*text) : "";
}

std::optional<Process> find_process(std::int64_t pid) {
  const std::string status = proc_file(pid, "status");
  constexpr std::string_view kParent = "\nPPid:";
  const auto parent = status.find(kParent);
  if (parent == std::string::npos || contains(status, "\nState:\tZ")) return std::nullopt;
  std::string command = proc_file(pid, "cmdline");
  std::ranges::replace(command, '\0', ' ');
  return Process{pid, std::stoll(status.substr(parent + kParent.size())),
                 std::string(trim(command))};
}

std::vector<Process> all_processes() {
  std::vector<Process> all;
  for (const auto& folder : os::list_folder("/proc")) {
    if (auto process = find_process(std::strtoll(folder.filename().c_str(), nullptr, 10))) {
      all.push_back(std::move(*process));
    }
  }
  return all;
}

}  // namespace

std::vector<Process> descendants_of(std::int64_t pid) {
  const auto all = all_processes();
  std::vector<Process> found{{.pid = pid}};
  for (std::size_t next = 0; next < found.size(); ++next) {
    for (const auto& process : all) {
      if (process.parent == found[next].pid) found.push_back(process);
    }
  }
  found.erase(found.begin());
  return found;
}

std::vector<Process> processes_in(const std::filesystem::path& folder) {
  auto found = all_processes();
  std::erase_if(found, [&](const Process& process) {
    std::error_code ignored;
    const auto directory =
        std::filesystem::read_symlink(cat("/proc/", process.pid, "/cwd"), ignored);
    return !contains(directory.string(), folder.string()) &&
           !contains(proc_file(process.pid, "environ"), folder.string());
  });
  return found;
}

std::int64_t pid_below(std::int64_t pid, std::string_view command) {
  for (const auto& process : descendants_of(pid)) {
    if (process.command.starts_with(command)) return process.pid;
  }
  return 0;
}

std::size_t process_figure(std::int64_t pid, std::string_view file, std::string_view name) {
  const std::string text = proc_file(pid, file);
  const auto place = text.find(cat(name, ":"));
  return place == std::string::npos ? 0 : std::stoull(text.substr(place + name.size() + 1));
}

bool is_running(std::int64_t pid) { return find_process(pid).has_value(); }

std::string describe(const std::vector<Process>& processes) {
  std::string text;
  for (const auto& process : processes) text += cat(process.pid, " ", process.command, "\n");
  return text;
}

}  // namespace shim::test
