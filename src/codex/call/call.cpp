#include "codex/call/call.h"

#include "base/text.h"
#include "codex/messages/notification.h"

namespace shim::codex {
namespace {

/// How long a stopped turn may take to end, and then its thread to unload, before the caller is
/// answered all the same. The thread's next turn waits for both.
constexpr Duration kGrace = 2s;
/// How long `turn/completed` may take to follow an error that Codex will not retry.
constexpr Duration kEndAfterError = 2s;

TurnState::Kind kind_of(const TurnRequest& request) {
  if (std::holds_alternative<Goal>(request.work)) return TurnState::Kind::kGoal;
  return std::holds_alternative<Review>(request.work) ? TurnState::Kind::kReview
                                                      : TurnState::Kind::kPrompt;
}

std::string in_words(Duration span) {
  return span % 1s == 0ms ? cat(span / 1s, " s") : cat(span.count(), " ms");
}

Failure no_running_turn() { return {ErrorCode::kThreadBusy, "No turn is running at this moment."}; }

}  // namespace

Call::Call(Context context, TurnRequest request, TurnObserver observer)
    : context_(std::move(context)),
      arrival_(context_.scheduler.now()),
      request_(std::move(request)),
      observer_(std::move(observer)),
      state_(kind_of(request_)),
      approvals_({.approver = watched(std::exchange(observer_.on_approval, nullptr)),
                  .on_declined = std::bind_front(&OutcomeBuilder::add_declined, &builder_),
                  .on_abort = [this](std::string reason) {
                    stop({Stop::kAborted, std::move(reason)});
                  }}) {
  if (const auto* old = std::get_if<OldThread>(&request_.thread)) outcome().thread_id = old->id;
  if (const auto limit = request_.timeout) {
    timeout_ = context_.scheduler.after(*limit, [this, limit] {
      stop({Stop::kTimeout, cat("The call timed out after ", in_words(*limit), ".")});
    });
  }
}

void Call::wait_for(std::string_view why) const {
  if (observer_.on_wait) observer_.on_wait(why);
}

void Call::expect_writes(const std::filesystem::path& cwd) {
  if (over()) return;
  changes_ = std::make_shared<ChangeWatch>(context_.watches, cwd);
  changes_->before_writing({}, [] {});
}

void Call::begin(AppServer& server, const OpenThread& thread) {
  began_ = true;
  outcome().model = request_.model.value_or(thread.settings.model);
  outcome().effort = request_.effort.value_or(thread.settings.effort.value_or(""));
  add({.warnings = thread.warnings});
  if (request_.vet) {
    if (const auto fit = request_.vet(thread); !fit) return fail(fit.error());
  }
  if (observer_.on_thread) observer_.on_thread(thread);
  if (over()) return;
  server_ = &server;
  outcome().thread_id = thread_id_ = thread.id;
  const bool read_only =
      std::holds_alternative<protocol::SandboxPolicy::ReadOnly>(thread.settings.sandbox.value);
  if (read_only || !changes_ || changes_->cwd() != thread.settings.cwd)
    changes_ = std::make_shared<ChangeWatch>(context_.watches, thread.settings.cwd);
  if (read_only) return submit_work();
  changes_->before_writing(thread_id_, [this] { submit_work(); });
}

/// An approval lets even a read-only thread write, so a grant waits until the tree's state is
/// noted.
Approver Call::watched(Approver approver) {
  if (!approver) return nullptr;
  return [this, approver = std::move(approver)](const Approval& approval,
                                                std::function<void(ApprovalAnswer)> decide) {
    auto question = std::make_shared<std::shared_ptr<void>>();
    *question = approver(approval, [this, open = std::weak_ptr(question),
                                    decide = std::move(decide)](ApprovalAnswer answer) {
      if (!answer.grants()) return decide(std::move(answer));
      changes_->before_writing(thread_id_, [open, decide, answer = std::move(answer)] {
        if (!open.expired()) decide(answer);
      });
    });
    return question;
  };
}

void Call::submit_work() {
  if (over()) return;
  state_.on_submitted();
  submission_ = submit(server_->client(), thread_id_, request_,
                       [this](OrFailure<Accepted> accepted) { on_accepted(std::move(accepted)); });
}

void Call::on_accepted(OrFailure<Accepted> accepted) {
  if (!accepted) return fail(accepted.error());
  if (auto* turn = std::get_if<protocol::Turn>(&*accepted)) {
    return state_.on_accepted(std::move(turn->id));
  }
  const auto& goal = std::get<protocol::ThreadGoal>(*accepted);
  if (!outcome().goal) outcome().goal = goal;
  act(state_.on_goal(goal.status == protocol::ThreadGoalStatus::kActive, true));
}

void Call::on_notification(const protocol::Notification& notification, bool from_subagent) {
  if (server_ == nullptr) return;
  const auto self = shared_from_this();
  approvals_.observe(notification);
  if (from_subagent) {
    builder_.add_from_subagent(notification);
    if (observer_.on_event) observer_.on_event({notification, state_.turn_id(), true});
    return;
  }

  watch_for_final_error(notification);
  const auto* started = std::get_if<protocol::TurnStartedNotification>(&notification);
  const auto* goal = std::get_if<protocol::ThreadGoalUpdatedNotification>(&notification);
  auto actions = started == nullptr ? TurnState::Actions{} : state_.on_started(started->turn.id);
  const auto turn_id = turn_id_of(notification);
  if (!turn_id.empty() && goal == nullptr && !state_.owns(turn_id)) return;

  deliver(notification);
  if (const auto* completed = std::get_if<protocol::TurnCompletedNotification>(&notification)) {
    actions = state_.on_completed(completed->turn);
  } else if (goal != nullptr) {
    actions = state_.on_goal(goal->goal.status == protocol::ThreadGoalStatus::kActive, false);
  }
  act(std::move(actions));
}

void Call::deliver(const protocol::Notification& notification) {
  const auto tokens = outcome().usage.total_tokens;
  builder_.add(notification);
  // A model response that only polls a command shows in the token count alone, and ends a stall.
  if (outcome().usage.total_tokens > tokens) stall_.cancel();
  watch_for_stall(notification);
  if (observer_.on_event) observer_.on_event({notification, state_.turn_id(), false});
}

/// Codex may send no `turn/completed` after an error that it will not retry. A review with no
/// merge base is one such case.
void Call::watch_for_final_error(const protocol::Notification& notification) {
  const auto* error = std::get_if<protocol::ErrorNotification>(&notification);
  if (error == nullptr || error->will_retry) return;
  // The error may overtake the response that names our turn.
  if (!state_.turn_id().empty() && !state_.owns(error->turn_id)) return;
  final_error_ = context_.scheduler.after(kEndAfterError, [this, report = *error] {
    if (state_.owns(report.turn_id)) fail(failure_of(report.error));
  });
}

void Call::watch_for_stall(const protocol::Notification& notification) {
  const auto* error = std::get_if<protocol::ErrorNotification>(&notification);
  if (error == nullptr || !error->will_retry) {
    // These events do not end a stall: warnings and token counts come with the retries, and a
    // background command prints regardless.
    const bool idle =
        turn_id_of(notification).empty() ||
        std::holds_alternative<protocol::CommandExecutionOutputDeltaNotification>(notification) ||
        std::holds_alternative<protocol::ThreadTokenUsageUpdatedNotification>(notification);
    if (!idle) stall_.cancel();
    return;
  }
  reconnect_cause_ = failure_of(error->error).message;
  if (stall_.pending()) return;
  stall_ = context_.scheduler.after(context_.stall, [this] {
    stop({Stop::kStalled, cat("Codex could not reach the model for ", in_words(context_.stall),
                              ": ", reconnect_cause_)});
  });
}

void Call::on_request(protocol::ServerRequest request, rpc::Reply reply, bool from_subagent) {
  const auto turn_id = turn_id_of(request);
  if (server_ == nullptr || !(from_subagent || turn_id.empty() || state_.owns(turn_id))) {
    return decline(request, std::move(reply));
  }
  stall_.cancel();
  approvals_.take(std::move(request), std::move(reply));
}

void Call::on_undecodable(std::string_view method, const Failure& failure) {
  if (method == protocol::method::TurnCompleted::kName) return fail(failure);
  add({.warnings = {failure.message}});
}

void Call::stop(Stop why) {
  if (over() || state_.stopping()) return;
  approvals_.stop_asking();
  grace_ = context_.scheduler.after(kGrace, [this] { act(state_.on_grace_over()); });
  act(state_.on_stop(std::move(why)));
}

void Call::steer(std::string text, std::function<void(OrFailure<>)> done) {
  if (!state_.running() || state_.stopping()) return done(no_running_turn());
  protocol::TurnSteerParams params;
  params.thread_id = thread_id_;
  params.expected_turn_id = state_.turn_id();
  params.input = text_input(std::move(text));
  const auto place = steerings_.insert(steerings_.end(), {std::move(done), nullptr});
  place->request = server_->client().request(params, [this, place](const auto& response) {
    const auto tell = std::move(place->done);
    steerings_.erase(place);
    tell(response ? OrFailure<>() : response.error());
  });
}

void Call::act(TurnState::Actions actions) {
  if (actions.pause_goal && server_ != nullptr)
    server_->client().send_urgent(goal_pause(thread_id_));
  if (actions.interrupt && server_ != nullptr) {
    // The interrupt may end the first process of a command, and with it our way to find the rest.
    server_->commands().note(thread_id_);
    server_->client().send_urgent(protocol::TurnInterruptParams{thread_id_, *actions.interrupt});
  }
  if (actions.end) end(std::move(*actions.end));
}

void Call::end(TurnState::Ending ending) {
  const auto self = shared_from_this();
  server_ = nullptr;
  submission_.reset();
  timeout_.cancel();
  stall_.cancel();
  final_error_.cancel();
  approvals_.close();
  for (auto& steering : std::exchange(steerings_, {})) steering.done(no_running_turn());

  reached_codex_ = ending.must_unload || !state_.turn_id().empty();
  Outcome& result = outcome();
  if (!reached_codex_ && std::holds_alternative<NewThread>(request_.thread))
    result.thread_id.clear();
  result.turn_id = state_.turn_id();
  result.status = ending.status;
  result.cause = std::move(ending.cause);
  result.error_code = ending.error_code;
  result.stopped = ending.stopped;
  // A stop between two turns ends the call before Codex has confirmed the pause.
  if (ending.stopped && result.goal && result.goal->status == protocol::ThreadGoalStatus::kActive) {
    result.goal->status = protocol::ThreadGoalStatus::kPaused;
  }
  grace_ = context_.scheduler.after(kGrace, [this] { answer(); });
  std::exchange(on_over, nullptr)(ending.must_unload);
}

void Call::answer() {
  const auto self = shared_from_this();
  grace_.cancel();
  // The observer's callbacks hold the caller, which holds us.
  const TurnObserver observer = std::exchange(observer_, {});
  if (!observer.on_outcome) return;
  add(context_.server_remarks());
  // Nobody reads the result of a cancelled call, and a call with no thread has changed nothing.
  if (outcome().stopped == Stop::kCancelled || thread_id_.empty()) changes_.reset();
  const auto tell = [self,
                     on_outcome = observer.on_outcome](const std::optional<git::Changes>& changes) {
    if (changes) self->builder_.add(*changes);
    self->changes_.reset();
    on_outcome(self->builder_.take());
  };
  const auto watch = changes_;
  watch ? watch->finish(thread_id_, tell) : tell(std::nullopt);
}

}  // namespace shim::codex
