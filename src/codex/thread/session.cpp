#include "codex/thread/session.h"

#include <utility>

#include "base/text.h"
#include "codex/messages/notification.h"

namespace shim::codex {

using Action = ThreadState::Action;
using Obstacle = ThreadState::Obstacle;

ThreadSession::ThreadSession(SessionContext& context, std::string thread_id)
    : context_(context), state_(!thread_id.empty()), lock_(context.store, context.wakes) {
  set_id(std::move(thread_id));
}

ThreadSession::~ThreadSession() {
  set_id({});
  context_.slots.release(*this);
}

void ThreadSession::set_id(std::string thread_id) {
  context_.router.remove(id_);
  id_ = std::move(thread_id);
  if (!id_.empty()) context_.router.add(*this);
}

void ThreadSession::enqueue(std::shared_ptr<Call> call) {
  const CallId id = ++last_call_id_;
  call->on_over = std::bind_front(&ThreadSession::on_call_over, this, id);
  calls_[id] = std::move(call);
  apply(state_.on_call(id));
}

/// An action may lead straight to more input, whose actions then wait for their turn.
void ThreadSession::apply(const ThreadState::Actions& actions) {
  const bool in_progress = !actions_.empty();
  actions_.insert(actions_.end(), actions.begin(), actions.end());
  if (in_progress) return;
  for (; !actions_.empty(); actions_.pop_front()) carry_out(actions_.front());
}

void ThreadSession::carry_out(const Action& action) {
  switch (action.kind) {
    case Action::kPrepare:
      return prepare();
    case Action::kOpen:
      return open(calls_.at(action.call));
    case Action::kRun:
      return run(*calls_.at(action.call));
    case Action::kAnnounceWait:
      return calls_.at(action.call)->wait_for(cat("Waiting for an earlier turn of thread ", id_));
    case Action::kFail:
      return calls_.at(action.call)->fail(action.failure);
    case Action::kAnswer:
      return calls_.extract(action.call).mapped()->answer();
    case Action::kRest:
      return rest();
    case Action::kLeaveNote:
      return leave_note();
    case Action::kUnload:
      return unload();
    case Action::kForget:
      return forget();
  }
}

void ThreadSession::prepare() {
  lock_wait_.cancel();
  const auto next = state_.next_call();
  if (next) apply(state_.on_prepared(find_obstacle(*calls_.at(*next))));
}

std::optional<Obstacle> ThreadSession::find_obstacle(Call& call) {
  if (loaded_ && !loaded_->suits(call.request())) return Obstacle::kSettings;
  // This comes first, so that Codex starts while another process lets go of the thread.
  const bool has_server = context_.connection.for_new_work() != nullptr;
  if (!id_.empty() && !lock_.try_acquire(id_)) {
    context_.slots.release(*this);
    wait_for_lock(call);
    return Obstacle::kLock;
  }
  if (!has_server) return Obstacle::kServer;
  if (context_.connection.must_be_replaced()) {
    call.wait_for("Waiting for other calls to finish, so that Codex can restart");
    return Obstacle::kServer;
  }
  if (!context_.slots.take(*this)) {
    call.wait_for("Waiting for other calls to finish");
    return Obstacle::kSlot;
  }
  // A start that takes longer is waiting for something, such as a hook or an MCP server.
  starting_ = context_.scheduler.after(500ms, [this] { on_started(); });
  return std::nullopt;
}

void ThreadSession::on_started() {
  starting_.cancel();
  context_.slots.on_started(*this);
  context_.changed();
}

void ThreadSession::wait_for_lock(Call& call) {
  call.wait_for(cat("Waiting for another process to finish with thread ", id_));
  const auto settled = [this, &call] {
    return lock_.try_acquire(id_) ||
           lock_.holder_ignores_us(id_, call.arrival(), context_.scheduler.now());
  };
  lock_wait_ = Poll(
      context_.scheduler, {.interval = 10ms, .longest_interval = 160ms}, settled,
      [this, &call](bool /*held*/) {
        if (lock_.try_acquire(id_)) return retry();
        call.fail({ErrorCode::kThreadBusy, cat("Another server has thread ", id_,
                                               " and does not let go of it. It may be suspended: "
                                               "resume or end it, and call again.")});
      });
}

void ThreadSession::open(const std::shared_ptr<Call>& call) {
  // A server that is on its way out reports its exit soon.
  AppServer* server = context_.connection.current();
  if (server == nullptr) return;
  loaded_.emplace(context_.scheduler, context_.connection, context_.store,
                  McpServers(context_.scheduler, context_.late_mcp_servers), [this] {
                    last_active_ = context_.scheduler.now();
                    context_.changed();
                  });
  const auto on_id = [this](const std::string& id) {
    set_id(id);
    lock_.try_acquire(id);
  };
  const auto on_outdated = [this] {
    opener_.reset();
    apply(state_.on_open_outdated(!id_.empty()));
  };
  opener_.emplace(
      ThreadOpener::Context{context_.scheduler, context_.connection, *server, context_.store,
                            context_.defaults, loaded_->mcp_servers, context_.last_config,
                            std::bind_front(&Call::expect_writes, call), on_id,
                            std::bind_front(&ThreadSession::on_opened, this), on_outdated},
      call->request());
}

void ThreadSession::on_opened(OrFailure<OpenThread> thread) {
  opener_.reset();
  last_active_ = context_.scheduler.now();
  if (thread) {
    loaded_->on_opened(std::move(*thread));
    return apply(state_.on_opened());
  }
  // Codex looks for a login once, and does so by its default provider if config.toml is broken.
  const AppServer* server = context_.connection.current();
  if (server != nullptr && server->lacks_login()) context_.connection.mark_outdated();
  apply(state_.on_open_failed(thread.error(), !id_.empty()));
}

void ThreadSession::run(Call& call) {
  AppServer* server = context_.connection.current();
  if (server == nullptr || call.over()) return;
  if (const auto stopped = context_.store.take_note(id_); !stopped.empty()) {
    call.add(
        {.warnings = {cat(
             "The thread has moved to another Codex process, which stopped its background work: ",
             join(stopped, "; "))}});
  }
  call.add(std::exchange(unreported_, {}));
  loaded_->begin(call, *server);
}

void ThreadSession::on_call_over(CallId id, bool must_unload) {
  Call& call = *calls_.at(id);
  ThreadState::CallEnd end{call.reached_codex(), must_unload};
  if (call.began()) {
    last_active_ = context_.scheduler.now();
    // Codex reads the login once, and the user's remedy is to log in again.
    if (blames_account(call.so_far())) context_.connection.mark_outdated();
    if (!loaded_->finish(call)) end.must_unload = true;
    end.wanted_elsewhere = lock_.wanted_elsewhere(id_);
  }
  apply(state_.on_call_over(id, end));
}

void ThreadSession::rest() {
  lock_wait_.cancel();
  starting_.cancel();
  lock_.rest();
  context_.slots.release(*this);
  context_.changed();
}

void ThreadSession::hand_over_if_wanted() {
  if (state_.phase() == Phase::kIdle && lock_.wanted_elsewhere(id_))
    apply(state_.on_wanted_elsewhere());
}

void ThreadSession::leave_note() const {
  if (!loaded_) return;
  const auto work = loaded_->activity().background_work(id_);
  if (!work.empty()) context_.store.leave_note(id_, work);
}

void ThreadSession::unload() {
  rest();
  // An unload may take long, and another process should wait for it.
  lock_.resume_work(id_);
  // A server that is on its way out takes the thread with it.
  AppServer* server = context_.connection.current();
  if (server == nullptr) return;
  unloader_.emplace(context_.scheduler, *server, context_.router,
                    [this] { apply(state_.on_unloaded()); });
  for (const auto& subagent : loaded_->subagents) unloader_->add(subagent);
  unloader_->add(id_);
}

void ThreadSession::forget() {
  opener_.reset();
  unloader_.reset();
  loaded_.reset();
  context_.router.remove_subagents(*this);
  lock_.release(id_);
  if (state_.has_history() || id_.empty()) return;
  context_.store.remove(id_);
  set_id({});
}

bool ThreadSession::adopt(const std::string& subagent_id) {
  if (!loaded_ || opener_) return false;
  if (loaded_->subagents.insert(subagent_id).second && unloader_) unloader_->add(subagent_id);
  return true;
}

void ThreadSession::on_notification(const protocol::Notification& notification) {
  if (!loaded_) return;
  const bool from_subagent = thread_id_of(notification) != id_;
  if (starting_.pending() &&
      std::holds_alternative<protocol::ItemStartedNotification>(notification))
    on_started();
  loaded_->observe(notification, running_call());
  if (const auto* closed = std::get_if<protocol::ThreadClosedNotification>(&notification)) {
    if (unloader_) return unloader_->on_closed(closed->thread_id);
    if (!from_subagent) apply(state_.on_closed());
  } else if (Call* call = running_call()) {
    call->on_notification(notification, from_subagent);
  } else if (opener_) {
    opener_->on_notification(notification);
  }
}

void ThreadSession::on_request(protocol::ServerRequest request, rpc::Reply reply) {
  const bool from_subagent = thread_id_of(request) != id_;
  if (Call* call = running_call())
    return call->on_request(std::move(request), std::move(reply), from_subagent);
  if (from_subagent && state_.phase() == Phase::kIdle) {
    add_once(unreported_.warnings,
             "Since the last call, a sub-agent asked for approval. With nobody to ask, that was "
             "declined.");
  }
  decline(request, std::move(reply));
}

void ThreadSession::on_undecodable(std::string_view method, const Failure& failure) {
  if (Call* call = running_call()) call->on_undecodable(method, failure);
}

void ThreadSession::on_refused(std::string_view method) {
  if (Call* call = running_call()) call->on_refused(method);
}

Call* ThreadSession::running_call() const {
  const auto id = state_.running_call();
  return id ? calls_.at(*id).get() : nullptr;
}

bool ThreadSession::uses_server() const {
  return state_.busy() || (loaded_ && !loaded_->activity().background_work(id_).empty());
}

std::optional<Instant> ThreadSession::idle_since() const {
  const bool idle =
      state_.phase() == Phase::kIdle && !state_.has_queue() && !loaded_->activity().has_commands();
  return idle ? std::optional(last_active_) : std::nullopt;
}

}  // namespace shim::codex
