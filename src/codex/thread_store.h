#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/scheduler.h"
#include "codex/thread_record.h"
#include "os/lock_table.h"
#include "os/record_store.h"

namespace shim::codex {

/// What the shim processes on one Codex home share about its threads.
class ThreadStore {
public:
  explicit ThreadStore(const std::filesystem::path& home);

  const os::RecordStore& records() const { return records_; }

  /// Tells the thread's next user which commands a hand-over stopped.
  void leave_note(std::string_view thread_id, const std::vector<std::string>& commands) const;
  std::vector<std::string> take_note(std::string_view thread_id) const;

  /// Null where there can be no locks. Codex's own lock still keeps a thread to one process.
  const os::LockTable* locks();

  /// A folder with nothing in it, for a thread whose own is gone.
  std::filesystem::path empty_folder() const;

private:
  std::filesystem::path home_;
  os::RecordStore records_;
  os::RecordStore notes_;
  std::optional<os::LockTable> locks_;
};

/// One process's right to have a thread loaded. A process that wants a held thread takes a second
/// lock, which asks the holder to let go, and keeps the holder from taking it straight back. A
/// third shows that the holder has work, and so is worth waiting for.
class ThreadClaim {
public:
  explicit ThreadClaim(ThreadStore& store) : store_(store) {}

  /// Whether we hold the thread now. If not, we stand in line for it until `release`.
  bool try_acquire(std::string_view thread_id);
  bool wanted_elsewhere(std::string_view thread_id) const;
  /// After `try_acquire` failed: whether the holder has long had no work, and still not let go.
  bool holder_ignores_us(std::string_view thread_id, Instant now);
  /// We keep the thread, with nothing to do until the next `try_acquire`.
  void rest() { busy_ = nullptr; }
  void release();

private:
  ThreadStore& store_;
  os::LockTable::Lock held_;
  os::LockTable::Lock in_line_;
  os::LockTable::Lock busy_;
  std::optional<Instant> ignored_since_;
};

}  // namespace shim::codex
