#include "codex/thread/unloader.h"

namespace shim::codex {

ThreadUnloader::ThreadUnloader(Scheduler& scheduler, AppServer& server, Router& router,
                               std::function<void()> done)
    : scheduler_(scheduler), server_(server), router_(router), done_(std::move(done)) {
  repeat_later();
  deadline_ = scheduler_.after(30s, [this] {
    server_.stop({ErrorCode::kCodexExited, "Codex was restarted, because a thread would not stop"});
  });
}

void ThreadUnloader::add(const std::string& thread_id) {
  search_.reset();
  cleanup_.cancel();
  threads_.insert(thread_id);
  server_.commands().note(thread_id);
  if (!open_.contains(thread_id)) ask_to_unload(thread_id);
}

void ThreadUnloader::ask_to_unload(const std::string& thread_id) {
  // Only an idle thread unloads.
  server_.client().send_urgent(protocol::TurnInterruptParams{thread_id, std::string(kAnyTurn)});
  open_[thread_id] = server_.client().request(
      protocol::ThreadUnsubscribeParams{thread_id}, [this, thread_id](const auto& response) {
        const bool gone = response
                              ? response->status == protocol::ThreadUnsubscribeStatus::kNotLoaded
                              : response.error().code == ErrorCode::kThreadNotFound;
        if (gone) on_closed(thread_id);
      });
}

/// Asks again each second, since a turn that was still starting may have missed the interrupt.
void ThreadUnloader::repeat_later() {
  repeat_ = scheduler_.after(1s, [this] {
    for (const auto& entry : open_) ask_to_unload(entry.first);
    repeat_later();
  });
}

void ThreadUnloader::on_closed(const std::string& thread_id) {
  if (open_.erase(thread_id) == 0 || !open_.empty()) return;
  // A sub-agent that was being spawned may not have been heard of. Finding one calls `add`.
  search_ = router_.trace_all(server_.client(), [this] {
    cleanup_ = server_.commands().end(threads_, [this] { std::exchange(done_, nullptr)(); });
  });
}

}  // namespace shim::codex
