#pragma once

#include <functional>
#include <list>
#include <memory>

#include "codex/call/change_watch.h"
#include "codex/call/observer.h"
#include "codex/call/outcome_builder.h"
#include "codex/call/pending_approvals.h"
#include "codex/call/submission.h"
#include "codex/call/turn_state.h"
#include "codex/server/app_server.h"

namespace shim::codex {

/// One call, from the queue to its outcome. It does what its TurnState says, and keeps its timers.
/// Others tell it what happens; it alone ends the call, and it alone writes the outcome.
class Call : public TurnControl, public std::enable_shared_from_this<Call> {
public:
  struct Context {
    Scheduler& scheduler;
    /// How long a turn may do nothing but reconnect.
    Duration stall;
    /// What the server has to tell every caller at this moment.
    std::function<Remarks()> server_remarks;
    ChangeWatch::Shared& watches;
  };

  Call(Context context, TurnRequest request, TurnObserver observer);

  /// Called once, when the call has no more use for its thread. Whoever sets it must see to it
  /// that `answer` follows.
  std::function<void(bool must_unload)> on_over = [this](bool /*must_unload*/) { answer(); };

  void wait_for(std::string_view why) const;
  /// Notes the state of the working tree while the call's new thread opens, and not afterwards.
  void expect_writes(const std::filesystem::path& cwd);
  void begin(AppServer& server, const OpenThread& thread);
  void on_notification(const protocol::Notification& notification, bool from_subagent);
  void on_request(protocol::ServerRequest request, rpc::Reply reply, bool from_subagent);
  void on_undecodable(std::string_view method, const Failure& failure);
  void on_refused(std::string_view method) { builder_.add_declined(method, std::nullopt, {}); }
  void add(const Remarks& remarks) { builder_.add(remarks); }
  void fail(Failure failure) { act(state_.on_failure(std::move(failure))); }
  /// Says that this token count only repeats an earlier call's, and must not be added.
  void discount(const protocol::ThreadTokenUsageUpdatedNotification& count) {
    builder_.discount(count);
  }

  /// Hands the outcome to the observer, once the changed files are known. Later calls do nothing.
  void answer();

  const TurnRequest& request() const { return request_; }
  Instant arrival() const { return arrival_; }
  bool over() const { return state_.over(); }
  /// Whether the call has left the queue and got its thread.
  bool began() const { return began_; }
  /// Whether Codex took the work on, or may have.
  bool reached_codex() const { return reached_codex_; }

  void stop(Stop why) override;
  void steer(std::string text, std::function<void(OrFailure<>)> done) override;
  const Outcome& so_far() const override { return builder_.outcome(); }

private:
  struct Steering {
    std::function<void(OrFailure<>)> done;
    Pending request;
  };

  Outcome& outcome() { return builder_.outcome(); }
  Approver watched(Approver approver);
  void submit_work();
  void on_accepted(OrFailure<Accepted> accepted);
  void deliver(const protocol::Notification& notification);
  void watch_for_final_error(const protocol::Notification& notification);
  void watch_for_stall(const protocol::Notification& notification);
  void act(TurnState::Actions actions);
  void end(TurnState::Ending ending);

  Context context_;
  Instant arrival_;
  TurnRequest request_;
  TurnObserver observer_;
  TurnState state_;
  OutcomeBuilder builder_;
  PendingApprovals approvals_;
  /// Set from `expect_writes` or `begin` to the outcome.
  std::shared_ptr<ChangeWatch> changes_;
  /// The server that has the call's work; null before `begin` and after the end.
  AppServer* server_ = nullptr;
  std::string thread_id_;
  std::string reconnect_cause_;
  bool began_ = false;
  bool reached_codex_ = false;
  Pending submission_;
  std::list<Steering> steerings_;
  Timer timeout_;
  Timer stall_;
  Timer final_error_;
  Timer grace_;
};

}  // namespace shim::codex
