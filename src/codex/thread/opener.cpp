#include "codex/thread/opener.h"

#include <utility>

#include "base/text.h"
#include "codex/call/submission.h"
#include "codex/config/borrowed_rules.h"
#include "codex/config/config_table.h"
#include "codex/config/provider.h"
#include "codex/sandbox/policy.h"
#include "os/files.h"
#include "os/user_shell.h"

namespace shim::codex {
namespace {

/// A process that has just let go of a thread needs a moment to release Codex's own lock on it.
constexpr Poll::Pace kWaitForOtherWriter{.interval = 100ms, .limit = 5s};

constexpr const char* kMemoriesSetting = "memories.generate_memories";

/// A thread as Codex's answer to a start or a resume describes it.
template <class Response>
OpenThread described_by(Response response) {
  OpenThread thread{.id = std::move(response.thread.id),
                    .rollout_path = std::move(response.thread.path),
                    .service_tier = std::move(response.service_tier)};
  ThreadRecord& settings = thread.settings;
  settings.cwd = std::move(response.cwd);
  settings.model = std::move(response.model);
  settings.model_provider = std::move(response.model_provider);
  settings.effort = std::move(response.reasoning_effort);
  settings.sandbox = std::move(response.sandbox);
  settings.approval = std::move(response.approval_policy);
  settings.reviewer = std::move(response.approvals_reviewer);
  // The names of built-in profiles start with a colon. A sandbox mode gives the same.
  const auto& profile = response.active_permission_profile;
  if (profile && !profile->id.starts_with(':')) settings.permission_profile = profile->id;
  return thread;
}

Failure refusal_to_resume(const std::string& thread_id, Failure failure) {
  const std::string text = lower(failure.message);
  if (contains(text, "model provider") &&
      (contains(text, "not found") || contains(text, "no longer configured"))) {
    failure.message +=
        "\nIf the provider was renamed, give `codex-reply` its new name as "
        "`config.model_provider`.";
  }
  if (failure.code != ErrorCode::kThreadNotFound) return failure;
  Failure missing = thread_not_found(thread_id);
  if (contains(failure.message, "archived")) missing.message += cat("\n", failure.message);
  return missing;
}

}  // namespace

ThreadOpener::ThreadOpener(Context context, const TurnRequest& request)
    : context_(std::move(context)),
      asked_(request.thread),
      with_goals_(std::holds_alternative<Goal>(request.work)),
      effort_(with_goals_ ? request.effort : std::nullopt),
      model_(with_goals_ ? request.model : std::nullopt) {
  sandbox_.unattended = request.unattended;
  if (const auto* old = std::get_if<OldThread>(&asked_)) {
    find_directory(*old);
  } else {
    read_config(std::get<NewThread>(asked_).cwd);
  }
}

void ThreadOpener::find_directory(const OldThread& thread) {
  stored_ = context_.store.read_for_resume(thread.id, context_.defaults.settings.config);
  if (const auto& record = stored_.record) {
    if (os::is_folder(record->cwd)) return read_config(record->cwd);
    return read_config(context_.store.empty_folder());
  }
  const auto& given = thread.if_unrecorded;
  if (given && !given->cwd.empty() && !stored_.unreadable) return read_config(given->cwd);
  step_ = context_.server.client().request(
      protocol::ThreadReadParams{thread.id}, [this](const auto& read) {
        // If there is no such thread, the resume gives the better reason.
        read_config(read ? read->thread.cwd : context_.defaults.cwd.string());
      });
}

void ThreadOpener::read_config(const std::filesystem::path& cwd) {
  const std::string stamp =
      std::holds_alternative<NewThread>(asked_) ? context_.last_config.stamp(cwd) : "";
  context_.connection.read_config(
      cwd, lifetime_.guard([this, cwd, stamp](OrFailure<CodexConfig> config) {
        context_.server.after_login_check(
            lifetime_.guard([this, cwd, stamp, config = std::move(config)] {
              assumed_ ? confirm(config) : plan_and_load(cwd, stamp, config);
            }));
      }));
  const CodexConfig* last =
      context_.server.login_checked() ? context_.last_config.find(stamp) : nullptr;
  if (last == nullptr || !make_plan(cwd, *last) || !plan_.may_start_early) return;
  assumed_ = last->answers;
  load();
}

void ThreadOpener::plan_and_load(const std::filesystem::path& cwd, const std::string& stamp,
                                 const OrFailure<CodexConfig>& config) {
  const auto planned = config ? make_plan(cwd, *config) : config.error();
  if (!planned) return finish(planned.error());
  load();
  if (plan_.may_start_early) context_.last_config.keep(stamp, *config);
}

void ThreadOpener::confirm(const OrFailure<CodexConfig>& config) {
  outdated_ = !config || config->answers != assumed_;
  assumed_.reset();
  if (outdated_) context_.last_config.forget();
  after_start();
}

OrFailure<> ThreadOpener::make_plan(const std::filesystem::path& cwd, const CodexConfig& config) {
  const auto* fresh = std::get_if<NewThread>(&asked_);
  if (const auto& isolated = context_.defaults.isolated_home) {
    const auto copied = copy_rules(isolated->main, isolated->folder);
    if (!copied) return Failure{ErrorCode::kBadArguments, copied.error().message};
  }
  sandbox_.cwd = cwd;
  sandbox_.config = config.settings;
  sandbox_.requirements = config.requirements;
  if (const auto gathered = sandbox_.gather(context_.defaults); !gathered) return gathered.error();
  auto plan = fresh != nullptr
                  ? plan_start(*fresh, sandbox_)
                  : plan_resume(std::get<OldThread>(asked_), stored_, sandbox_, effort_);
  if (!plan) return plan.error();
  auto* resumed = std::get_if<protocol::ThreadResumeParams>(&plan->load);
  if (resumed != nullptr && model_) resumed->model = model_;
  plan_ = std::move(*plan);
  return add_config(config);
}

OrFailure<> ThreadOpener::add_config(const CodexConfig& config) {
  auto table = context_.defaults.overrides(plan_.overrides, table_in(config.settings.mcp_servers),
                                           sandbox_.cwd);
  if (!table) return Failure{ErrorCode::kBadArguments, table.error().message};
  overrides_windows_ = find_setting(*table, "windows.sandbox") != nullptr;
  json::object whole = config.table;
  merge_into(whole, *table);
  const auto provider = resumed_provider(whole);
  if (!provider) return Failure{ErrorCode::kBadArguments, provider.error().message};
  merge_into(*table, *provider);
  merge_into(whole, *provider);
  if (const auto logged_in = check_login(whole); !logged_in) return logged_in.error();
  merge_into(*table, anchor_auth_commands(whole, context_.defaults.cwd));
  merge_into(*table, context_.mcp_servers.plan_wait(whole));
  // With the goal tools, a model could keep the thread working after we have answered.
  if (!with_goals_) merge_into(*table, nested({{"features.goals", false}}));
  // Codex would send our threads to the user's memory model, as if the user had written them.
  const bool ours = !std::holds_alternative<std::monostate>(plan_.record);
  const auto* memories = find_setting(*table, "features.memories");
  if (ours && (memories == nullptr || *memories != true) &&
      find_setting(*table, kMemoriesSetting) == nullptr) {
    merge_into(*table, nested({{kMemoriesSetting, false}}));
  }
  // A stop relies on the thread unloading at once.
  table->erase("thread_unload_delay_secs");
  auto& sent = std::visit(
      [](auto& params) -> auto& { return params.config.emplace(); }, plan_.load);
  for (auto& entry : *table) sent.emplace(entry.key(), std::move(entry.value()));
  return {};
}

/// The overrides that name a resumed thread's provider, and define it if it has been renamed.
Result<json::object> ThreadOpener::resumed_provider(const json::object& config) {
  auto* params = std::get_if<protocol::ThreadResumeParams>(&plan_.load);
  if (params == nullptr) return json::object();
  const auto& asked = std::get<OldThread>(asked_).model_provider;
  if (!stored_.record) {
    params->model_provider = asked;
    return json::object();
  }
  const std::string& own = stored_.record->model_provider;
  auto renamed = asked ? asked : stored_.record->renamed_provider;
  if (renamed == own || has_provider(config, own)) renamed.reset();
  auto overrides = renamed ? provider_alias(config, own, *renamed) : json::object();
  if (overrides) (*overrides)["model_provider"] = own;
  if (auto* record = std::get_if<ThreadRecord>(&plan_.record)) {
    record->renamed_provider = renamed;
  }
  return overrides;
}

OrFailure<> ThreadOpener::check_login(const json::object& config) const {
  if (!context_.server.lacks_login() || !needs_login(config)) return {};
  if (const auto& problem = context_.server.config_problem()) return *problem;
  const std::filesystem::path& home = context_.defaults.home;
  const std::string login = "codex login";
  return Failure{
      ErrorCode::kNotLoggedIn,
      cat("Codex is not logged in. Run `",
          home == main_home() ? login : os::shell::with_variable("CODEX_HOME", home, login), "`.")};
}

void ThreadOpener::load() {
  std::visit([this](const auto& params) { load(params); }, plan_.load);
  if (plan_.expects_writes) context_.on_writable(sandbox_.cwd);
}

void ThreadOpener::load(const protocol::ThreadStartParams& params) {
  step_ = context_.server.client().request(params, [this](auto response) {
    started_ = response ? OrFailure<>() : response.error();
    if (response) {
      thread_ = described_by(std::move(*response));
      context_.on_id(thread_.id);
    }
    after_start();
  });
}

void ThreadOpener::after_start() {
  if (!started_ || assumed_) return;
  if (outdated_) return std::exchange(context_.on_outdated, nullptr)();
  if (!*started_) return finish(started_->error());
  take_second_step();
}

void ThreadOpener::load(const protocol::ThreadResumeParams& params) {
  // A thread that loads with an active goal, and with the goal tools, starts a turn by itself.
  const auto go_on = [this, &params](const auto& /*answer*/) { resume(params); };
  AppServerClient& client = context_.server.client();
  if (with_goals_) {
    step_ = client.request(protocol::ThreadGoalClearParams{params.thread_id}, go_on);
  } else if (sandbox_.requirements.forces("goals")) {
    step_ = client.request(goal_pause(params.thread_id), go_on);
  } else {
    resume(params);
  }
}

void ThreadOpener::resume(const protocol::ThreadResumeParams& params) {
  const auto attempt = [this, &params](const Poll::Answer& answer) {
    step_ = context_.server.client().request(params, [this, &params, answer](auto response) {
      if (!response && response.error().code == ErrorCode::kThreadBusy) return answer(false);
      if (!response) return finish(refusal_to_resume(params.thread_id, response.error()));
      thread_ = described_by(std::move(*response));
      answer(true);
    });
  };
  other_writer_ =
      Poll(context_.scheduler, kWaitForOtherWriter, attempt, [this, &params](bool resumed) {
        if (resumed) return take_second_step();
        finish(Failure{ErrorCode::kThreadBusy,
                       cat("The thread ", params.thread_id,
                           " is open in another Codex program. Close it there, and call again.")});
      });
}

void ThreadOpener::take_second_step() {
  if (!plan_.second_step) return check_and_record();
  plan_.second_step->thread_id = thread_.id;
  // The answer is empty. The notification that follows gives the sandbox in effect.
  step_ = context_.server.client().request(*plan_.second_step, [this](const auto& response) {
    if (!response) finish(response.error());
  });
  confirmation_ = context_.scheduler.after(AppServerClient::kDeadline, [this] {
    finish(drift("Codex never confirmed the thread's sandbox"));
  });
}

void ThreadOpener::on_notification(const protocol::Notification& notification) {
  const auto* updated = std::get_if<protocol::ThreadSettingsUpdatedNotification>(&notification);
  if (updated == nullptr || !confirmation_.pending()) return;
  thread_.settings.cwd = updated->thread_settings.cwd;
  thread_.settings.sandbox = updated->thread_settings.sandbox_policy;
  thread_.settings.approval = updated->thread_settings.approval_policy;
  check_and_record();
}

void ThreadOpener::check_and_record() {
  const auto* stored = std::get_if<ThreadRecord>(&plan_.record);
  const bool renamed =
      stored != nullptr && stored_.record->renamed_provider != stored->renamed_provider;
  const bool needs_record = std::holds_alternative<ThreadPlan::NewRecord>(plan_.record);
  thread_.has_goals = with_goals_;
  auto thread = accept(std::move(thread_), std::move(plan_), sandbox_);
  if (thread && needs_record) context_.store.record(*thread, context_.defaults.settings.config);
  if (thread && renamed) context_.store.update_record(*thread);
  if (!thread) return finish(thread.error());
  confirmation_.cancel();
  thread_ = std::move(*thread);
  check_windows_sandbox();
}

/// With no sandbox, Codex forbids every command of a restricted thread that never asks. The turn
/// would succeed, and the model would answer without having seen a file.
void ThreadOpener::check_windows_sandbox() {
  const ThreadRecord& settings = thread_.settings;
  if (!context_.defaults.sandbox_needs_set_up || overrides_windows_ ||
      mode_of(settings.sandbox) == protocol::SandboxMode::kDangerFullAccess ||
      encoded(settings.approval) != encoded(never_ask())) {
    return wait_for_mcp_servers();
  }
  step_ = context_.server.client().request(
      protocol::method::WindowsSandboxReadiness{}, [this](const auto& readiness) {
        if (!readiness || readiness->status != protocol::WindowsSandboxReadiness::kNotConfigured) {
          return wait_for_mcp_servers();
        }
        // app-server answers from the config that it started with.
        context_.connection.mark_outdated();
        finish(no_windows_sandbox(context_.defaults.home));
      });
}

void ThreadOpener::wait_for_mcp_servers() {
  const auto ready = [this] { return context_.mcp_servers.ready(); };
  if (ready()) return finish(std::move(thread_));
  mcp_wait_ = Poll(context_.scheduler, {.interval = 20ms}, ready,
                   [this](bool /*ready*/) { finish(std::move(thread_)); });
}

void ThreadOpener::finish(OrFailure<OpenThread> result) {
  std::exchange(context_.done, nullptr)(std::move(result));
}

}  // namespace shim::codex
