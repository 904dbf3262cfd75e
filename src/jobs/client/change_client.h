#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "git/task.h"
#include "jobs/changes/actions.h"
#include "jobs/store/job_store.h"

namespace shim::jobs {

enum class ChangeAction {
  kApply,
  kUndo,
  kDiscard,
  /// Only saves the change of a job whose worker could not. Every other action does that first.
  kSave,
};

/// Acts on the changes of ended jobs, under the locks that keep jobs out of the trees meanwhile.
/// It runs one action at a time, because a process's own locks do not exclude each other.
class ChangeClient {
public:
  using Done = std::function<void(Result<Diff>)>;

  ChangeClient(os::EventLoop& loop, JobStore& store) : loop_(loop), store_(store) {}

  /// `done` may be called from inside this call.
  void act(std::string id, ChangeAction action, Done done);

  /// Saves the change of an ended job whose worker could not, and then calls `done`.
  void save_if_needed(const Job& job, const std::function<void()>& done);

private:
  struct Request {
    std::string id;
    ChangeAction action;
    Done done;
  };

  void start_next();
  Result<git::Task> start(const Request& request);
  void finish(Result<Diff> result);
  Result<ChangeLocation> locate(const std::string& id);
  Result<> lock(const std::string& root);

  os::EventLoop& loop_;
  JobStore& store_;
  /// The first request is the one that is under way.
  std::deque<Request> requests_;
  std::vector<std::shared_ptr<const void>> held_;
  git::Task task_;
};

}  // namespace shim::jobs
