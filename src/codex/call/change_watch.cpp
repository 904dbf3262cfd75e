#include "codex/call/change_watch.h"

#include <utility>

namespace shim::codex {

ChangeWatch::Shared::~Shared() {
  // A comparison's callback holds the call that holds its watch, so nothing else ends it.
  for (const auto& entry : comparing) {
    if (const auto watch = entry.second.lock()) watch->tracker_.reset();
  }
}

void ChangeWatch::before_writing(const std::string& thread_id, std::function<void()> write) {
  if (ready_ || shared_.loop == nullptr) return write();
  waiting_.push_back(std::move(write));
  if (waiting_.size() > 1) return;
  const auto entry = shared_.comparing.find(thread_id);
  const auto earlier = entry == shared_.comparing.end() ? nullptr : entry->second.lock();
  if (!earlier) return take_snapshot();
  earlier->next_ = weak_from_this();
}

void ChangeWatch::take_snapshot() {
  const auto go_on = [this] {
    const auto self = shared_from_this();
    ready_ = true;
    for (const auto& write : std::exchange(waiting_, {})) write();
  };
  const auto repository = git::find_repository(cwd_);
  if (!repository) return go_on();
  tracker_.emplace(*shared_.loop, *repository, shared_.state_folder, go_on);
}

void ChangeWatch::finish(const std::string& thread_id,
                         std::function<void(std::optional<git::Changes>)> done) {
  if (!ready_ || !tracker_) return done(std::nullopt);
  shared_.comparing[thread_id] = weak_from_this();
  tracker_->finish([this, thread_id, done = std::move(done)](git::Changes changes) {
    // This closure belongs to the tracker, which must end before the next one begins.
    const auto self = shared_from_this();
    const auto tell = done;
    self->shared_.comparing.erase(thread_id);
    self->tracker_.reset();
    if (const auto next = self->next_.lock()) next->take_snapshot();
    tell(std::move(changes));
  });
}

}  // namespace shim::codex
