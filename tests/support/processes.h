#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

// Living processes, as Linux's /proc shows them. Zombies do not count.
namespace shim::test {

struct Process {
  std::int64_t pid = 0;
  std::int64_t parent = 0;
  /// Its arguments, with spaces between.
  std::string command;
};

/// All processes below `pid`: its children first, and then theirs.
std::vector<Process> descendants_of(std::int64_t pid);

/// The processes whose environment or working directory names `folder`, whoever their parent is
/// now.
std::vector<Process> processes_in(const std::filesystem::path& folder);

/// The nearest descendant whose command starts so, or 0.
std::int64_t pid_below(std::int64_t pid, std::string_view command);

/// A number from a file of /proc/PID, such as "VmRSS" from "status"; 0 if there is none.
std::size_t process_figure(std::int64_t pid, std::string_view file, std::string_view name);

bool is_running(std::int64_t pid);

/// One line for each process.
std::string describe(const std::vector<Process>& processes);

}  // namespace shim::test
