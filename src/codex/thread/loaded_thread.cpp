#include "codex/thread/loaded_thread.h"

#include <utility>

#include "base/text.h"
#include "codex/sandbox/policy.h"
#include "codex/thread/name.h"
#include "os/files.h"

namespace shim::codex {
namespace {

/// A thread gets its name only once it has a turn, so that Codex stores none that is empty. Storing
/// a name slows that turn, so it waits until Codex is waiting for the model, or the turn has ended.
constexpr Duration kBeforeNaming = 250ms;

bool names_other_provider(const TurnRequest& request, const OpenThread& thread) {
  const auto* old = std::get_if<OldThread>(&request.thread);
  const ThreadRecord& settings = thread.settings;
  return old != nullptr && old->model_provider && old->model_provider != settings.model_provider &&
         old->model_provider != settings.renamed_provider;
}

}  // namespace

void LoadedThread::observe(const protocol::Notification& notification, Call* call) {
  const auto* used = std::get_if<protocol::ThreadTokenUsageUpdatedNotification>(&notification);
  if (call != nullptr && used != nullptr && activity_.repeats(*used)) call->discount(*used);
  const bool had_commands = activity_.has_commands();
  activity_.observe(notification);
  mcp_servers.observe(notification);
  if (had_commands && !activity_.has_commands()) on_quiet_();

  if (const auto* ended = std::get_if<protocol::TurnCompletedNotification>(&notification)) {
    reconcile_commands(ended->thread_id);
  } else if (const auto* begun = std::get_if<protocol::TurnStartedNotification>(&notification)) {
    if (call != nullptr && begun->thread_id == thread_.value().id &&
        std::holds_alternative<NewThread>(call->request().thread)) {
      naming_ = scheduler_.after(kBeforeNaming,
                                 [this, name = thread_name(call->request())] { set_name(name); });
    }
  } else if (!thread_ && std::holds_alternative<protocol::WarningNotification>(notification)) {
    early_warnings_.push_back(notification);
  }
}

void LoadedThread::set_name(std::string name) {
  naming_.cancel();
  protocol::ThreadSetNameParams params;
  params.thread_id = thread_.value().id;
  params.name = std::move(name);
  if (AppServer* server = connection_.current()) server->client().send_urgent(params);
}

/// Some releases never report the end of an approved command that could not start, so Codex is
/// asked which commands really run.
void LoadedThread::reconcile_commands(const std::string& thread_id) {
  auto doubted = activity_.never_seen_running(thread_id);
  AppServer* server = connection_.current();
  if (doubted.empty() || server == nullptr) return;
  listings_[thread_id] = server->client().request(
      protocol::ThreadBackgroundTerminalsListParams{thread_id},
      [this, thread_id, doubted = std::move(doubted)](const auto& running) mutable {
        if (!running || running->next_cursor || !activity_.has_commands()) return;
        for (const auto& terminal : running->data) doubted.erase(terminal.item_id);
        for (const auto& item : doubted) activity_.forget_command(thread_id, item);
        if (!activity_.has_commands()) on_quiet_();
      });
}

bool LoadedThread::suits(const TurnRequest& request) const {
  if (!thread_ || thread_->has_goals || std::holds_alternative<Goal>(request.work)) return false;
  // A read-only call with nobody to ask needs the ways out of the sandbox closed, and no other
  // does.
  const bool read_only = mode_of(thread_->settings.sandbox) == protocol::SandboxMode::kReadOnly;
  if (read_only && thread_->has_way_out && thread_->sealed != request.unattended) return false;
  if (thread_->settings.renamed_provider && names_other_provider(request, *thread_)) return false;
  if (thread_->lost_directory) return !os::is_folder(*thread_->lost_directory);
  return !thread_->recorded || os::is_folder(thread_->settings.cwd);
}

void LoadedThread::begin(Call& call, AppServer& server) {
  if (names_other_provider(call.request(), thread_.value())) {
    call.add({.warnings = {cat("The thread still has its provider `",
                               thread_.value().settings.model_provider,
                               "`, so `config.model_provider` was ignored.")}});
  }
  call.begin(server, thread_.value());
  // The list of models has the effort that runs when none is set. The turn does not wait for it.
  if (call.so_far().effort.empty() && thread_->settings.model_provider == "openai") {
    connection_.models().load([](const auto& /*models*/) {});
  }
  for (const auto& warning : std::exchange(early_warnings_, {}))
    call.on_notification(warning, false);
}

bool LoadedThread::finish(Call& call) {
  OpenThread& thread = thread_.value();
  if (naming_.pending()) set_name(thread_name(call.request()));
  call.add({.warnings = mcp_servers.report_late(),
            .notices = mcp_servers.failures(),
            .left_running = activity_.background_work(thread.id)});
  if (!call.reached_codex()) return true;
  track_server_state(call);
  const Models* models = connection_.models().current();
  if (const auto* model =
          models == nullptr
              ? nullptr
              : find_model(*models, call.request().model.value_or(thread.settings.model))) {
    call.add({.default_effort = model->default_reasoning_effort});
  }

  ThreadRecord& settings = thread.settings;
  const TurnRequest& request = call.request();
  const auto chosen = std::pair(request.model.value_or(settings.model),
                                request.effort ? request.effort : settings.effort);
  if (chosen == std::pair(settings.model, settings.effort)) return true;
  if (blames_model(call.so_far()) || blames_account(call.so_far())) {
    return restore_settings(call);
  }
  std::tie(settings.model, settings.effort) = chosen;
  if (thread.recorded) store_.update_record(thread);
  return true;
}

/// An unload ends the thread's MCP servers. The record names those that were used, so that the next
/// call can be told of it, in whichever process that runs.
void LoadedThread::track_server_state(Call& call) {
  OpenThread& thread = thread_.value();
  if (const auto lost = std::exchange(restarted_servers_, {}); !lost.empty()) {
    call.add({.warnings = {cat("The thread was unloaded since its last call, so these MCP servers "
                               "restarted and may have lost their state: `",
                               join(lost, "`, `"), "`.")}});
  }
  const std::vector used(mcp_servers.used().begin(), mcp_servers.used().end());
  if (used == thread.settings.used_servers) return;
  thread.settings.used_servers = used;
  if (thread.recorded) store_.update_record(thread);
}

/// False means that only an unload restores the settings.
bool LoadedThread::restore_settings(Call& call) {
  const OpenThread& thread = thread_.value();
  // With no record to name a model and an effort, a resume takes the last that Codex stored. The
  // thread stays loaded, since Codex may not have stored this change before an unload.
  if (AppServer* server = thread.recorded ? nullptr : connection_.current()) {
    protocol::ThreadSettingsUpdateParams earlier;
    earlier.thread_id = thread.id;
    earlier.model = thread.settings.model;
    earlier.effort = thread.settings.effort;
    server->client().send_urgent(earlier);
    if (const auto& effort = call.request().effort; effort && !thread.settings.effort) {
      call.add({.warnings = {cat("Codex keeps the effort `", *effort,
                                 "` for this thread, until a call passes another.")}});
    }
    return true;
  }
  if (activity_.has_commands()) {
    call.add(
        {.warnings = {cat("Going back to the earlier model and effort stopped these commands: ",
                          join(activity_.commands(), "; "))}});
  }
  return false;
}

}  // namespace shim::codex
