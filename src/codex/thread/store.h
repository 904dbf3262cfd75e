#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "codex/sandbox/plan.h"
#include "os/lock_table.h"
#include "os/record_store.h"

namespace shim::codex {

/// What the shim processes on one Codex home share about its threads.
class ThreadStore {
public:
  explicit ThreadStore(const std::filesystem::path& home);

  StoredThread read(std::string_view thread_id) const;

  /// Like `read`, with today's credentials in place of those that a launch or a profile gave.
  /// `launch` is the overrides that the launch flags make.
  StoredThread read_for_resume(std::string_view thread_id, const json::object& launch) const;

  /// Stores the thread's settings, less the credentials of the launch and of its profile. If that
  /// fails the thread still runs, with a warning.
  void record(OpenThread& thread, const json::object& launch) const;

  /// Stores the thread's model, effort, renamed provider and used MCP servers. Its sandbox may be
  /// narrower than its record's for the time being, so nothing else is taken from it.
  void update_record(OpenThread& thread) const;

  void remove(std::string_view thread_id) const { records_.remove(thread_id); }

  /// The threads that have a record.
  std::vector<std::string> ids() const { return records_.ids(); }

  /// Tells the thread's next user which work a hand-over stopped.
  void leave_note(std::string_view thread_id, const std::vector<std::string>& commands) const;
  std::vector<std::string> take_note(std::string_view thread_id) const;

  /// The threads' locks; null if there can be none. Codex's own lock then keeps a thread to one
  /// process.
  const os::LockTable* locks();

  /// A folder with nothing in it, for a thread whose own is gone.
  std::filesystem::path empty_folder() const;

private:
  void write(OpenThread& thread, const ThreadRecord& record) const;

  std::filesystem::path home_;
  os::RecordStore records_;
  os::RecordStore notes_;
  std::optional<os::LockTable> locks_;
};

}  // namespace shim::codex
