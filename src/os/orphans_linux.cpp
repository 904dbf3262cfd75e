#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <map>
#include <set>
#include <vector>

#include "os/files.h"
#include "os/orphans.h"

namespace shim::os {
namespace {

bool adopting = false;

std::set<std::int64_t>& own_children() {
  static std::set<std::int64_t> pids;
  return pids;
}

/// Every process, by its parent.
std::multimap<pid_t, pid_t> process_tree() {
  std::multimap<pid_t, pid_t> children;
  for (const auto& folder : list_folder("/proc")) {
    const auto pid = static_cast<pid_t>(std::strtol(folder.filename().c_str(), nullptr, 10));
    if (pid <= 0) continue;
    // "pid (name) state parent ...", where the name may hold anything.
    const auto stat = read_file(folder / "stat");
    const auto name_end = stat ? stat->rfind(") ") : std::string::npos;
    if (name_end == std::string::npos || name_end + 4 >= stat->size()) continue;
    children.emplace(std::strtol(stat->c_str() + name_end + 4, nullptr, 10), pid);
  }
  return children;
}

}  // namespace

void adopt_orphans() {
  if (adopting) return;
  // A wrapper script that ends in `exec` leaves us children that are none of our business.
  siginfo_t any{};
  if (::waitid(P_ALL, 0, &any, WEXITED | WNOHANG | WNOWAIT) == 0) {
    for (const auto& [parent, pid] : process_tree()) {
      if (parent == ::getpid()) own_children().insert(pid);
    }
  }
  adopting = ::prctl(PR_SET_CHILD_SUBREAPER, 1) == 0;
}

void kill_adopted() {
  // A process may fork while we look, so look again until nothing is new.
  std::set<pid_t> killed;
  for (bool found = adopting; found;) {
    found = false;
    const auto tree = process_tree();
    for (std::vector<pid_t> parents{::getpid()}; !parents.empty();) {
      const auto [first, last] = tree.equal_range(parents.back());
      parents.pop_back();
      for (auto child = first; child != last; ++child) {
        const pid_t pid = child->second;
        if (own_children().contains(pid)) continue;
        parents.push_back(pid);
        if (killed.insert(pid).second && ::kill(pid, SIGKILL) == 0) found = true;
      }
    }
  }
}

void reap_adopted() {
  siginfo_t ended{};
  if (!adopting || ::waitid(P_ALL, 0, &ended, WEXITED | WNOHANG | WNOWAIT) != 0) return;
  if (ended.si_pid == 0) return;
  for (const auto& [parent, pid] : process_tree()) {
    if (parent == ::getpid() && !own_children().contains(pid)) ::waitpid(pid, nullptr, WNOHANG);
  }
}

void set_own_child(std::int64_t pid, bool own) {
  if (own) {
    own_children().insert(pid);
  } else {
    own_children().erase(pid);
  }
}

AdoptionPause::AdoptionPause() { ::prctl(PR_SET_CHILD_SUBREAPER, 0); }

AdoptionPause::~AdoptionPause() { ::prctl(PR_SET_CHILD_SUBREAPER, adopting ? 1 : 0); }

}  // namespace shim::os
