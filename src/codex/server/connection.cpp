#include "codex/server/connection.h"

#include <utility>

#include "base/log.h"
#include "base/text.h"
#include "base/version.h"
#include "codex/config/provider.h"
#include "os/files.h"
#include "os/system.h"

namespace shim::codex {
namespace {

/// Servers that start together on a fresh home fight over its database, and the losers exit.
constexpr int kMostAttempts = 5;

}  // namespace

AppServer* Connection::for_new_work() {
  must_be_replaced_ = unusable();
  if (must_be_replaced_ ? sent_.empty() && !handlers_.is_busy() : !in_use() && outdated()) {
    handlers_.on_replacing();
    stop({ErrorCode::kCodexExited, "Codex was restarted"});
  }
  if (stopped() && !closed_) {
    attempts_ = 0;
    next_attempt_ = scheduler_.after(0ms, [this] { attempt(); });
  }
  return current();
}

bool Connection::outdated() const {
  if (current() == nullptr) return false;
  if (marked_outdated_) return true;
  // Half-way through an update there may be no Codex, and the running one is the best there is.
  const auto now = options_.locate();
  return now && now->stamp != installation_.stamp;
}

bool Connection::unusable() const {
  if (current() == nullptr) return false;
  // Codex reads auth.json once, and runs each command through its own program file.
  const auto login = login_identity(options_.home.value_or(main_home()));
  return (login && login != login_) || (!os::path_exists(program_) && outdated());
}

void Connection::read_config(const std::filesystem::path& cwd,
                             std::function<void(OrFailure<CodexConfig>)> done) {
  struct Answers {
    std::optional<OrFailure<CodexConfig>> config;
    std::optional<OrFailure<PolicyAnswer>> policy;
  };
  const auto answers = std::make_shared<Answers>();
  const auto finish = [answers, done = std::move(done)] {
    if (!answers->config || !answers->policy) return;
    auto& config = *answers->config;
    const auto& policy = *answers->policy;
    if (config && !policy) return done(policy.error());
    if (config && policy->requirements) config->requirements = {*policy->requirements};
    if (config) config->answers.push_back(policy->whole);
    done(std::move(config));
  };
  ConfigRequest request;
  request.cwd = cwd.string();
  request.include_layers = true;
  ask(request, [this, cwd, answers, finish](OrFailure<CodexConfig> config) {
    // Codex does not try again to fetch a policy that it failed to get.
    if (!config && config.error().code == ErrorCode::kPolicy) mark_outdated();
    answers->config =
        config ? std::move(config)
               : read_from_disk(options_.home.value_or(main_home()), cwd, config.error());
    finish();
  });
  ask(protocol::method::ConfigRequirementsRead{}, [answers, finish](auto policy) {
    answers->policy = std::move(policy);
    finish();
  });
}

void Connection::send_requests() {
  if (unsent_.empty()) return;
  if (closed_) {
    refusal_ = scheduler_.after(0ms, [this] { fail_requests(*closed_); });
    return;
  }
  AppServer* server = for_new_work();
  if (server == nullptr) return;
  for (const auto& request : std::exchange(unsent_, {})) {
    const auto place = sent_.emplace(sent_.end());
    *place = request.send(server->client(), [this, place] {
      sent_.erase(place);
      handlers_.on_answered();
    });
  }
}

void Connection::fail_requests(const Failure& failure) {
  for (const auto& request : std::exchange(unsent_, {})) request.fail(failure);
  handlers_.on_answered();
}

void Connection::stop(const Failure& reason) {
  next_attempt_.cancel();
  if (!server_) return;
  stop_asked_ = true;
  server_->stop(reason);
}

void Connection::close(const Failure& reason) {
  closed_ = reason;
  stop(reason);
  send_requests();
}

os::Command Connection::command() const {
  os::Command command = installation_.command;
  // All flags go on one side of the word, or older releases drop some.
  command.args = {"app-server"};
  command.args.insert(command.args.end(), options_.flags.begin(), options_.flags.end());
  command.args.insert(command.args.end(), {"-c", "thread_unload_delay_secs=0"});
  // A thread can inherit the trust and config of app-server's own directory. The root has neither.
  command.directory = os::own_executable().root_path();
  if (options_.home) command.env["CODEX_HOME"] = options_.home->string();
  return command;
}

void Connection::attempt() {
  auto found = options_.locate();
  if (!found) return on_start_failed({ErrorCode::kCodexMissing, found.error().message});
  installation_ = std::move(*found);
  program_ = os::real_path(installation_.command.program);
  login_ = login_identity(options_.home.value_or(main_home()));
  ++attempts_;
  was_ready_ = stop_asked_ = marked_outdated_ = must_be_replaced_ = false;
  auto server = std::make_unique<AppServer>(
      scheduler_, options_.server,
      AppServer::Handlers{.messages = handlers_.messages,
                          .on_ready = [this] { on_ready(); },
                          .on_exit = [this](const Failure& failure) { on_exit(failure); },
                          .is_needed = [this] { return in_use(); }});
  if (const auto started = server->start(options_.launcher, command()); !started) {
    return on_start_failed(
        {ErrorCode::kCodexMissing, cat("Codex could not be run: ", started.error().message, ".")});
  }
  server_ = std::move(server);
}

void Connection::on_ready() {
  was_ready_ = true;
  version_ = server_->version();
  handlers_.on_ready(installation_);
  send_requests();
}

void Connection::on_start_failed(const Failure& failure) {
  handlers_.on_start_failed(failure);
  fail_requests(failure);
}

void Connection::on_exit(const Failure& failure) {
  // This call comes from inside the server, so it is destroyed later.
  exited_ = std::move(server_);
  disposal_ = scheduler_.after(0ms, [this] { exited_.reset(); });

  if (was_ready_ || stop_asked_) {
    handlers_.on_exit(failure);
    return send_requests();
  }
  if (!exited_->died_starting()) return on_start_failed(failure);
  if (attempts_ == kMostAttempts) {
    // A Codex from before app-server, or from before one of our flags, prints its usage.
    const std::string hint = contains(failure.message, "Usage:")
                                 ? cat("Codex ", kOldestCodex, " or newer is needed. ")
                                 : "";
    return on_start_failed(
        {failure.code, cat(failure.message, "\n", hint, "Run `", kProgramName, " doctor`.")});
  }
  const Duration jitter(os::own_pid() * 37 % 100);
  next_attempt_ = scheduler_.after(attempts_ * 100ms + jitter, [this] { attempt(); });
}

}  // namespace shim::codex
