#include <semaphore.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <thread>
#include <utility>

#include "base/log.h"
#include "base/text.h"
#include "os/files.h"
#include "os/process_stat_linux.h"
#include "os/sessions.h"

namespace shim::os {
namespace {

std::vector<pid_t> all_pids() {
  std::vector<pid_t> pids;
  for (const auto& folder : list_folder("/proc")) {
    const auto pid = static_cast<pid_t>(std::strtol(folder.filename().c_str(), nullptr, 10));
    if (pid > 0) pids.push_back(pid);
  }
  return pids;
}

/// Claude Code kills a server half a second after its first signal, so this waits for less.
void end_sessions_quickly(const std::vector<Session>& sessions) {
  if (!signal_sessions(sessions, false)) return;
  const auto kill_at = std::chrono::steady_clock::now() + 250ms;
  while (!members_of(sessions).empty() && std::chrono::steady_clock::now() < kill_at) {
    std::this_thread::sleep_for(5ms);
  }
  signal_sessions(sessions, true);
}

std::vector<Session> sessions_whose_parent(const std::function<bool(pid_t)>& fits) {
  std::vector<Session> sessions;
  for (const pid_t pid : all_pids()) {
    const auto stat = ::getsid(pid) == pid ? stat_of(pid) : std::nullopt;
    // Process 1 inherits daemons, and is never an agent of ours.
    if (!stat || stat->parent <= 1 || !fits(static_cast<pid_t>(stat->parent))) continue;
    if (auto leader = mark_of(pid)) sessions.push_back(std::move(*leader));
  }
  return sessions;
}

}  // namespace

std::vector<Session> child_sessions(std::int64_t parent) {
  return sessions_whose_parent([parent](pid_t found) { return found == parent; });
}

std::vector<Session> child_sessions_of_group(std::int64_t group) {
  if (group <= 1) return {};
  return sessions_whose_parent([group](pid_t found) { return ::getpgid(found) == group; });
}

std::vector<SessionMember> members_of(const std::vector<Session>& sessions) {
  std::set<std::int64_t> ids;
  for (const Session& session : sessions) {
    if (session.pid <= 1) continue;
    // Once a session is empty, its id can go to a stranger's process.
    const auto holder = mark_of(session.pid);
    if (!holder || *holder == session) ids.insert(session.pid);
  }
  std::vector<SessionMember> members;
  if (ids.empty()) return members;
  for (const pid_t pid : all_pids()) {
    if (auto stat = ids.contains(::getsid(pid)) ? stat_of(pid) : std::nullopt) {
      members.push_back({pid, std::move(stat->name), ::getpgid(pid) == ::getsid(pid)});
    }
  }
  return members;
}

std::string variable_of(std::int64_t pid, const std::string& name) {
  const auto environment = read_file(cat("/proc/", pid, "/environ"));
  if (!environment) return {};
  for (const auto entry : split(*environment, '\0')) {
    if (entry.starts_with(name + "=")) return std::string(entry.substr(name.size() + 1));
  }
  return {};
}

bool signal_sessions(const std::vector<Session>& sessions, bool force) {
  std::vector<std::string> names;
  for (const auto& member : members_of(sessions)) {
    if (::kill(static_cast<pid_t>(member.pid), force ? SIGKILL : SIGTERM) != 0) continue;
    names.push_back(cat(member.name, " (pid ", member.pid, ")"));
  }
  if (names.empty()) return false;
  log("sent ", force ? "SIGKILL" : "SIGTERM", " to leftover processes: ", join(names, ", "));
  return true;
}

void end_sessions_on_stop_signals(std::vector<Session> (*find)()) {
  // A handler can do next to nothing, and the event loop may be busy, so a thread does the work.
  static sem_t arrived;
  static std::atomic<int> arrived_signal;
  static bool installed = false;
  if (std::exchange(installed, true)) return;
  ::sem_init(&arrived, 0, 0);
  std::map<int, struct sigaction> before;
  for (const int stop : {SIGINT, SIGTERM, SIGHUP}) {
    ::sigaction(stop, nullptr, &before[stop]);
    if (before[stop].sa_handler == SIG_IGN) continue;
    std::signal(stop, [](int number) {
      arrived_signal = number;
      ::sem_post(&arrived);
    });
  }
  std::thread([find, before] {
    while (::sem_wait(&arrived) != 0) {
    }
    // A queued log line would be lost at the exit. The alarm ends us if nobody reads the log.
    set_log_sink(nullptr);
    ::alarm(5);
    end_sessions_quickly(find());
    for (const auto& [stop, action] : before) ::sigaction(stop, &action, nullptr);
    std::raise(arrived_signal);
  }).detach();
}

}  // namespace shim::os
