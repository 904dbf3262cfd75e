#include "opencode/tasks/start.h"

#include <algorithm>
#include <deque>

#include "base/text.h"
#include "opencode/tasks/changes.h"
#include "opencode/tasks/transcript.h"
#include "opencode/tasks/watch.h"
#include "os/system.h"

namespace shim::opencode {
namespace {

constexpr std::int64_t kSummariseAt = 550'000;
constexpr Duration kCatalogAge = 30s;

/// Makes a message id in OpenCode's own form, since some releases order messages by their ids.
std::string new_message_id(Timestamp now) {
  constexpr unsigned kCounterBits = 12;
  std::string id = "msg_";
  const auto order = static_cast<std::uint64_t>(now) << kCounterBits;
  for (unsigned shift = 48; shift > 0;) id += "0123456789abcdef"[(order >> (shift -= 4)) & 0xFU];
  return id + os::random_token().substr(0, 14);
}

std::string prompt_text(const TaskRequest& request) {
  if (!request.background_subagents) return request.prompt;
  return cat(request.prompt, "\n\n",
             *request.background_subagents
                 ? "Run independent parts of this work as background sub-agents, and give one "
                   "whole answer when they have all reported."
                 : "Do not run sub-agents in the background.");
}

/// Chooses a session and sends it one prompt, under the lock on sessions. Its pending request keeps
/// it alive.
class TaskStarter : public std::enable_shared_from_this<TaskStarter> {
public:
  TaskStarter(Project& project, std::string task_id, TaskRequest request,
              std::function<bool()> wanted, Done<TaskRecord> done)
      : project_(project),
        request_(std::move(request)),
        wanted_(std::move(wanted)),
        done_(std::move(done)),
        task_{.id = std::move(task_id)} {}

  void run() {
    if (!wanted_()) return give_up();
    auto settings = project_.records.settings();
    if (!settings) return done_(settings.error());
    settings_ = std::move(*settings);
    if (named()) {
      auto session = project_.records.session(request_.session_id);
      if (!session) return done_(session.error());
      if (request_.model.empty()) request_.model = session->model;
      candidates_.push_back(std::move(*session));
    }
    if (request_.model.empty()) request_.model = settings_.default_model;
    project_.supervisor.ensure(into(server_, next(&TaskStarter::read_catalog)));
  }

private:
  bool named() const { return !request_.session_id.empty(); }
  const Dialect& dialect() const { return server_->dialect(); }

  Done<> next(void (TaskStarter::*step)()) {
    return then(done_, [self = shared_from_this(), step] {
      if (!self->wanted_()) return self->give_up();
      ((*self).*step)();
    });
  }

  /// Ends a start that is no longer wanted. A session that it has just made is deleted, since that
  /// has no record and nothing else would find it.
  void give_up() {
    const auto end = [done = done_](const OrFailure<>& /*nobody listens*/) {
      done(Failure{ErrorCode::kCancelled, "The call was cancelled."});
    };
    if (session_id_.empty() || !candidates_.empty()) return end({});
    dialect().remove(session_id_, end);
  }

  void read_catalog() {
    // A server that an earlier release started was never checked.
    const auto usable = project_.supervisor.check_directory(server_->record().major_version);
    if (!usable) return done_(usable.error());
    server_->listen();
    server_->catalog(kCatalogAge, into(catalog_, next(&TaskStarter::refresh_catalog)));
  }

  void refresh_catalog() {
    if (catalog_->find_model(request_.model)) return plan();
    server_->catalog(1s, into(catalog_, next(&TaskStarter::plan)));
  }

  void plan() {
    auto model = catalog_->find_model(request_.model);
    auto setup =
        model ? catalog_->setup_for(std::move(*model), dialect().minimum_policy()) : model.error();
    if (!setup) return done_(setup.error());
    setup_ = std::move(*setup);
    if (!named() && !request_.new_session) {
      for (auto& session : reusable_by(project_.process, project_.records.sessions())) {
        const bool fresh = is_within(session.used_at, Hours(settings_.reuse_hours));
        if (fresh && session.model == setup_.model.name())
          candidates_.push_back(std::move(session));
      }
    }
    try_candidate();
  }

  void try_candidate() {
    if (candidates_.empty())
      return dialect().create(setup_, into(session_id_, next(&TaskStarter::send)));
    session_id_ = candidates_.front().id;
    record_ended_tasks(project_, {candidates_.front()}, next(&TaskStarter::inspect));
  }

  void inspect() {
    const auto last = project_.records.task(candidates_.front().task_id);
    if (last && !last->ending) return skip_busy_candidate();
    last_completed_ = last && last->ending->status == Status::kCompleted;
    // The model would find the instruction that was cancelled or failed, and might carry it out.
    if (!last_completed_ && !named()) {
      candidates_.clear();
      return try_candidate();
    }
    in_parallel({[&](const Done<>& done) { server_->activity(into(activity_, done)); },
                 [&](const Done<>& done) { dialect().session(session_id_, into(session_, done)); }},
                next(&TaskStarter::use_candidate));
  }

  void use_candidate() {
    if (!session_)
      return skip_candidate(ErrorCode::kSessionNotFound, "no longer exists in OpenCode.");
    if (is_busy(activity_, session_id_)) return skip_busy_candidate();
    // OpenCode itself begins a summary only when much of the context is in use.
    const auto few_tokens = std::min(kSummariseAt, setup_.model.context_limit / 4);
    const bool needs_no_summary =
        last_completed_ && session_->lifetime_tokens.value_or(few_tokens) < few_tokens;
    dialect().adjust(*session_, setup_,
                     next(needs_no_summary ? &TaskStarter::send : &TaskStarter::read_messages));
  }

  void read_messages() {
    dialect().messages(session_id_, kMessageWindow,
                       into(messages_, next(&TaskStarter::withdraw_summaries)));
  }

  void withdraw_summaries() {
    if (!messages_) return send();
    std::vector<Step> steps;
    for (const auto& id : unfinished_summaries(*messages_)) {
      std::erase_if(*messages_, [&](const Message& message) { return message.id == id; });
      steps.emplace_back(std::bind_front(&Dialect::withdraw_summary, &dialect(), session_id_, id));
    }
    in_sequence(std::move(steps), next(&TaskStarter::summarise_if_full));
  }

  void skip_busy_candidate() {
    skip_candidate(ErrorCode::kSessionBusy,
                   cat("is busy; its latest task is `", candidates_.front().task_id,
                       "`. Wait for it, cancel it, or leave out `sessionId`."));
  }

  void skip_candidate(ErrorCode code, std::string_view reason) {
    if (named()) return done_(Failure{code, cat("The session `", session_id_, "` ", reason)});
    candidates_.pop_front();
    try_candidate();
  }

  void summarise_if_full() {
    if (!messages_ || context_size(*messages_) < kSummariseAt) return send();
    dialect().summarise(session_id_, setup_.model, next(&TaskStarter::send));
  }

  void send() { track_changes(project_, task_.id, next(&TaskStarter::submit)); }

  /// The records come first, so that no work ever runs without them.
  void submit() {
    const Timestamp now = timestamp_now();
    task_.session_id = session_id_;
    task_.prompt_id = new_message_id(now);
    task_.model = setup_.model.name();
    task_.started_at = now;
    task_.server = server_->record().process;
    task_.session_reused = !named() && !candidates_.empty();
    auto saved = project_.records.save(task_);
    if (saved)
      saved = project_.records.save(
          SessionRecord{session_id_, task_.model, task_.id, now, project_.process});
    if (!saved) return done_(saved.error());
    dialect().prompt(session_id_, setup_, {task_.prompt_id, prompt_text(request_)},
                     std::bind_front(&TaskStarter::on_sent, shared_from_this()));
  }

  void on_sent(const OrFailure<>& sent) {
    if (sent) return done_(task_);
    record_ending(
        project_, task_.id,
        {Status::kFailed, {}, "OpenCode did not take the prompt.", ErrorCode::kOpenCodeError},
        [done = done_, sent](const auto& /*the first failure is reported*/) {
          done(sent.error());
        });
  }

  Project& project_;
  TaskRequest request_;
  std::function<bool()> wanted_;
  Done<TaskRecord> done_;
  Settings settings_;
  ServerPtr server_;
  Server::CatalogPtr catalog_;
  SessionSetup setup_;
  /// The sessions that the task might go on in. The first is the one being tried.
  std::deque<SessionRecord> candidates_;
  std::string session_id_;
  /// Whether the last task of the session being tried completed.
  bool last_completed_ = false;
  Server::Activity activity_;
  std::optional<Session> session_;
  std::optional<std::vector<Message>> messages_;
  TaskRecord task_;
};

}  // namespace

void start_task(Project& project, const TaskRequest& request, const std::function<bool()>& wanted,
                const Done<TaskRecord>& done) {
  const std::string task_id = "task_" + os::random_token();
  const Done<TaskRecord> finish = [task_id, done, &project](OrFailure<TaskRecord> task) {
    if (!task) stop_tracking(project, task_id);
    done(std::move(task));
  };
  project.locks.holding(Locks::Name::kSessions, finish, [=, &project](Done<TaskRecord> unlock) {
    std::make_shared<TaskStarter>(project, task_id, request, wanted, std::move(unlock))->run();
  });
}

}  // namespace shim::opencode
