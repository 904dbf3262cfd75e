#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "git/change_tracker.h"

namespace shim::codex {

/// Finds what changes in a repository's working tree during one call. It does nothing until the
/// call is about to write. Destroying it abandons the work.
class ChangeWatch : public std::enable_shared_from_this<ChangeWatch> {
public:
  /// What the watches of one runner share.
  struct Shared {
    /// Abandons the comparisons, whose threads would otherwise outlive the loop.
    ~Shared();

    /// Null where no tree is to be compared.
    os::EventLoop* loop = nullptr;
    std::filesystem::path state_folder;
    /// By thread, the watch that is making its last comparison. The thread's next call waits for
    /// it.
    std::map<std::string, std::weak_ptr<ChangeWatch>> comparing;
  };

  ChangeWatch(Shared& shared, std::filesystem::path cwd) : shared_(shared), cwd_(std::move(cwd)) {}

  const std::filesystem::path& cwd() const { return cwd_; }

  /// Calls `write` once the tree's state is noted, which may be from inside this call. `thread_id`
  /// is empty for a thread that has yet to start.
  void before_writing(const std::string& thread_id, std::function<void()> write);

  /// Compares the tree with its noted state. With none, `done` gets nothing, from inside this call.
  void finish(const std::string& thread_id, std::function<void(std::optional<git::Changes>)> done);

private:
  void take_snapshot();

  Shared& shared_;
  std::filesystem::path cwd_;
  std::optional<git::ChangeTracker> tracker_;
  bool ready_ = false;
  std::vector<std::function<void()>> waiting_;
  /// The watch of the thread's next call, if that waits for this one.
  std::weak_ptr<ChangeWatch> next_;
};

}  // namespace shim::codex
