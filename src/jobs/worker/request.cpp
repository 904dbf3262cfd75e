#include "jobs/worker/request.h"

#include "base/text.h"
#include "codex/config/config_table.h"
#include "codex/sandbox/policy.h"
#include "codex/thread/store.h"
#include "git/repository.h"
#include "os/files.h"
#include "os/system.h"

namespace shim::jobs {
namespace {

using codex::ErrorCode;
using codex::Failure;
using protocol::SandboxMode;

codex::NewThread settings_for(const JobSpec& spec, const codex::ThreadDefaults& defaults) {
  codex::NewThread thread{.cwd = spec.cwd.value_or(""),
                          .settings = {.sandbox = spec.sandbox.value_or(default_sandbox(defaults)),
                                       .approval = codex::never_ask()}};
  if (spec.network)
    thread.settings.config = codex::nested({{"sandbox_workspace_write.network_access", true}});
  return thread;
}

/// A thread's record overrides the spec, so a caller who asked for something else must hear of it
/// before Codex works in the wrong place or with more rights.
codex::OrFailure<> check_old_thread(const std::optional<std::string>& cwd,
                                    const std::optional<SandboxMode>& sandbox,
                                    const codex::OpenThread& thread) {
  if (thread.lost_directory) {
    return Failure{ErrorCode::kBadArguments,
                   cat("The thread's directory ", *thread.lost_directory, " is gone.")};
  }
  const auto& own = thread.settings;
  const SandboxMode mode = codex::mode_of(own.sandbox);
  std::error_code ignored;
  const bool same_place = !cwd || std::filesystem::equivalent(*cwd, own.cwd, ignored);
  const bool same_rights =
      !sandbox || (*sandbox == mode && !codex::is_wider(own.sandbox, *sandbox));
  if (same_place && same_rights) return {};
  return Failure{ErrorCode::kBadArguments,
                 cat("The thread keeps its own directory, ", own.cwd, ", and its sandbox, `",
                     mode.text(), "`. Leave out `cwd` and `sandbox`, or start a new job.")};
}

}  // namespace

codex::OrFailure<> check_writable_directory(const std::filesystem::path& cwd) {
  const auto refuse = [&](std::string_view why) {
    return Failure{ErrorCode::kBadArguments,
                   cat("The job could write anywhere in ", cwd.string(), ", which ", why,
                       ". Give a project's directory as `cwd`, or pass `skip_git_check: true` to "
                       "work there all the same.")};
  };
  const auto real = os::real_path(cwd);
  if (!real.has_relative_path()) return refuse("is the root folder");
  if (const auto home = os::path_inside(real, os::real_path(os::home_directory())))
    return refuse(home->empty() ? "is the home folder" : "holds the home folder");
  if (!git::find_repository(real)) return refuse("is not in a git repository");
  return {};
}

SandboxMode default_sandbox(const codex::ThreadDefaults& defaults) {
  const bool read_only = defaults.settings.sandbox == SandboxMode::kReadOnly;
  return read_only ? SandboxMode::kReadOnly : SandboxMode::kWorkspaceWrite;
}

SandboxMode sandbox_of(const JobSpec& spec, const codex::ThreadDefaults& defaults) {
  const auto record = codex::ThreadStore(defaults.home).read(spec.thread_id.value_or("")).record;
  return record ? codex::mode_of(record->sandbox)
                : spec.sandbox.value_or(default_sandbox(defaults));
}

bool can_write(const codex::ThreadRecord& thread) {
  return codex::is_wider(thread.sandbox, SandboxMode::kReadOnly);
}

std::optional<std::string> writable_directory(const JobSpec& spec,
                                              const codex::ThreadDefaults& defaults) {
  const codex::ThreadStore threads(defaults.home);
  if (const auto record = threads.read(spec.thread_id.value_or("")).record) {
    return can_write(*record) ? std::optional(record->cwd) : std::nullopt;
  }
  const bool read_only = spec.sandbox.value_or(default_sandbox(defaults)) == SandboxMode::kReadOnly;
  return read_only ? std::nullopt : spec.cwd;
}

void ask_if_goals_work(codex::TurnRunner& runner, const JobSpec& spec,
                       std::function<void(codex::OrFailure<bool>)> done) {
  std::filesystem::path cwd = spec.cwd.value_or(runner.defaults().cwd.string());
  json::object own;
  const codex::ThreadStore threads(runner.defaults().home);
  if (auto record = threads.read(spec.thread_id.value_or("")).record) {
    cwd = record->cwd;
    own = std::move(record->config);
  }
  runner.connection().read_config(
      cwd, [&runner, cwd, own, done = std::move(done)](const auto& read) {
        const auto config = read ? read->for_thread(runner.defaults(), cwd, own) : read.error();
        if (!config) return done(config.error());
        const auto* goals = codex::find_setting(*config, "features.goals");
        done(goals == nullptr || *goals != false);
      });
}

std::optional<codex::Failure> refusal_to_change(const std::filesystem::path& project,
                                                const codex::ThreadDefaults& defaults) {
  const auto& ceiling = defaults.ceiling;
  if (!ceiling || ceiling->mode_in(project) != SandboxMode::kReadOnly) return std::nullopt;
  return Failure{ErrorCode::kPolicy,
                 cat("This server runs with `--max-sandbox ", ceiling->mode.text(),
                     "`, so it changes nothing in ", project.string(), ".")};
}

Result<> add_network(const JobSpec& spec, const codex::ThreadDefaults& defaults) {
  const codex::ThreadStore threads(defaults.home);
  auto record =
      threads.read_for_resume(spec.thread_id.value_or(""), defaults.settings.config).record;
  auto* policy = record
                     ? std::get_if<protocol::SandboxPolicy::WorkspaceWrite>(&record->sandbox.value)
                     : nullptr;
  if (policy == nullptr || policy->network_access == true) return {};
  policy->network_access = true;
  if (const auto& name = record->permission_profile) {
    json::object profiles;
    profiles[*name] = codex::nested({{"network.enabled", true}});
    for (const auto& rule : codex::rules_of(profiles, *name))
      record->permission_rules[rule.first] = rule.second;
    json::object layer;
    layer[codex::kProfilesSetting] = std::move(profiles);
    codex::merge_into(record->config, layer);
  }
  codex::OpenThread thread{.id = spec.thread_id.value_or(""), .settings = std::move(*record)};
  threads.record(thread, defaults.settings.config);
  if (thread.recorded) return {};
  return Error{cat("The network was not added. ", join(thread.warnings, " "))};
}

codex::TurnRequest request_for(JobSpec spec, const codex::ThreadDefaults& defaults) {
  codex::TurnRequest request{
      .thread = settings_for(spec, defaults), .model = spec.model, .effort = spec.effort};
  request.subject = spec.title;
  if (spec.thread_id) {
    codex::OldThread old{*spec.thread_id};
    // Without `cwd` or `sandbox`, nothing says that the caller means this thread to write.
    if (spec.cwd || spec.sandbox) old.if_unrecorded = settings_for(spec, defaults);
    request.thread = std::move(old);
    request.vet = [cwd = spec.cwd, sandbox = spec.sandbox,
                   anywhere = spec.skip_git_check](const codex::OpenThread& thread) {
      auto fit = check_old_thread(cwd, sandbox, thread);
      if (!fit || anywhere || !can_write(thread.settings)) return fit;
      return check_writable_directory(thread.settings.cwd);
    };
  }
  if (spec.objective) {
    request.work = codex::Goal{std::move(spec.text), std::move(*spec.objective), spec.token_budget};
  } else {
    request.work = codex::Prompt{std::move(spec.text)};
  }
  return request;
}

}  // namespace shim::jobs
