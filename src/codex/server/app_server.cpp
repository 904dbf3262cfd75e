#include "codex/server/app_server.h"

#include <algorithm>
#include <utility>

#include "base/log.h"
#include "base/scrub.h"
#include "base/version.h"
#include "codex/config/installation.h"
#include "codex/messages/notification.h"

namespace shim::codex {
namespace {

constexpr Duration kHandshakeDeadline = 60s;
constexpr Duration kLongestSilence = 20s;
constexpr Duration kTimeToExit = 3s;
constexpr std::size_t kStderrKept = 4096;
constexpr std::size_t kLastLines = 8;

/// "name/0.177.4 (system)" gives "0.177.4".
std::string version_in(std::string_view user_agent) {
  const auto product = user_agent.substr(0, user_agent.find(' '));
  return std::string(product.substr(product.find('/') + 1));
}

}  // namespace

AppServer::AppServer(Scheduler& scheduler, Options options, Handlers handlers)
    : scheduler_(scheduler),
      options_(options),
      handlers_(std::move(handlers)),
      client_(scheduler, *this, with_own_handlers(std::move(handlers_.messages)), options.stall) {}

AppServerClient::Handlers AppServer::with_own_handlers(AppServerClient::Handlers handlers) {
  handlers.on_rubbish = [this](std::string_view line) { on_rubbish(line); };
  handlers.on_notification = [this, pass_on = std::move(handlers.on_notification)](
                                 const protocol::Notification& notification) {
    // A command that needs approval gets its process only once the request is resolved.
    if (started_item<protocol::ThreadItem::CommandExecution>(notification) != nullptr ||
        std::holds_alternative<protocol::ServerRequestResolvedNotification>(notification)) {
      commands_->watch();
    }
    pass_on(notification);
  };
  return handlers;
}

Result<> AppServer::start(const Launcher& launcher, const os::Command& command) {
  auto child = launcher(command, {.on_output =
                                      [this](std::string_view bytes) {
                                        heard_ = true;
                                        if (!ending_) client_.receive(bytes);
                                      },
                                  .on_error_output =
                                      [this](std::string_view bytes) {
                                        stderr_tail_ += bytes;
                                        if (stderr_tail_.size() <= kStderrKept) return;
                                        stderr_tail_.erase(0, stderr_tail_.size() - kStderrKept);
                                      },
                                  .on_exit = [this](os::ExitStatus status) { on_exit(status); }});
  if (!child) return child.error();
  child_ = std::move(*child);
  commands_ = std::make_unique<CommandSessions>(scheduler_, child_->pid());
  start_handshake();
  return {};
}

void AppServer::start_handshake() {
  protocol::InitializeParams params;
  params.client_info.name = kProgramName;
  params.client_info.version = program_version();
  auto& capabilities = params.capabilities.emplace();
  capabilities.experimental_api = true;
  auto& unwanted = capabilities.opt_out_notification_methods.emplace(
      protocol::kUnusedNotifications.begin(), protocol::kUnusedNotifications.end());
  if (!options_.events) {
    unwanted.insert(unwanted.end(), protocol::kEventNotifications.begin(),
                    protocol::kEventNotifications.end());
  }
  handshake_ = client_.request(
      params, [this](auto response) { on_initialized(std::move(response)); }, kHandshakeDeadline);
}

void AppServer::on_initialized(OrFailure<protocol::InitializeResponse> response) {
  if (!response && response.error().code == ErrorCode::kCodexExited) return kill(response.error());
  if (!response) return stop(response.error());
  version_ = version_in(response->user_agent);
  if (is_too_old(version_)) {
    return stop({ErrorCode::kCodexMissing, cat("Codex ", version_, " is too old: ", kOldestCodex,
                                               " or newer is needed. Run `codex update`.")});
  }
  client_.notify(protocol::method::Initialized::kName);
  watch_for_silence();
  // Unless we ask, a missing login shows only after a quarter of a minute of retries.
  handshake_ = client_.request(
      protocol::GetAccountParams{},
      [this](const auto& login) {
        if (ending_) return;
        lacks_login_ = login && login->requires_openai_auth && !login->account;
        lacks_login_ ? check_config() : end_login_check();
      },
      5s);
  ready_ = true;
  handlers_.on_ready();
}

void AppServer::check_config() {
  handshake_ = client_.request(
      protocol::ConfigReadParams{},
      [this](const auto& read) {
        if (ending_) return;
        if (!read) config_problem_ = read.error();
        end_login_check();
      },
      5s);
}

void AppServer::end_login_check() {
  login_checked_ = true;
  for (const auto& then : std::exchange(awaiting_login_, {})) then();
}

void AppServer::after_login_check(std::function<void()> then) {
  if (login_checked_) return then();
  awaiting_login_.push_back(std::move(then));
}

void AppServer::on_rubbish(std::string_view line) {
  if (ending_) return;
  Failure failure{ErrorCode::kCodexExited,
                  cat("Codex printed something that is not its protocol: ", quote(line, 200))};
  // The lost message may have been the end of a turn.
  if (!version_.empty()) return stop(std::move(failure));
  // A wrapper script may greet us before Codex starts.
  if (!watch_.pending()) watch_ = scheduler_.after(5s, [this, failure] { stop(failure); });
}

void AppServer::watch_for_silence() {
  const Duration limit = std::min(kLongestSilence, options_.stall);
  const Duration step = limit / 4;
  watch_ = scheduler_.after(step, [this, limit, step] {
    const bool silent = !std::exchange(heard_, false) && handlers_.is_needed();
    silence_ = silent ? silence_ + step : Duration();
    if (silence_ >= limit) {
      return kill({ErrorCode::kCodexExited,
                   cat("Codex answered nothing for ", limit / 1s, " s, and was ended")});
    }
    // A long turn may be quiet, but a live server answers a request.
    if (silence_ == step) client_.send_urgent(protocol::ThreadLoadedListParams{});
    watch_for_silence();
  });
}

void AppServer::stop(Failure reason) {
  if (ending_) return;
  ending_ = std::move(reason);
  watch_.cancel();
  commands_->note_all();
  child_->close_input();
  escalation_ = scheduler_.after(kTimeToExit, [this] {
    child_->terminate();
    escalation_ = scheduler_.after(1s, [this] { child_->kill(); });
  });
}

void AppServer::kill(Failure reason) {
  if (!ending_) ending_ = std::move(reason);
  watch_.cancel();
  commands_->note_all();
  child_->kill();
}

void AppServer::on_exit(const os::ExitStatus& status) {
  watch_.cancel();
  escalation_.cancel();
  handshake_.reset();
  if (!ending_) {
    died_starting_ = version_.empty();
    ending_ = Failure{ErrorCode::kCodexExited,
                      cat("Codex ", died_starting_ ? "failed to start" : "exited unexpectedly",
                          " (", status.describe(), ")")};
    log(ending_->message);
  }
  if (ending_->code == ErrorCode::kCodexExited) ending_->message += last_output();
  cleanup_ = commands_->end_all(!status.success(), [this, failure = *ending_] {
    handlers_.on_exit(failure);
    client_.close(failure.message);
  });
}

std::string AppServer::last_output() const {
  const std::string text = quote(stderr_tail_, std::string::npos);
  // With RUST_BACKTRACE set, the backtrace would push the cause out of view.
  auto lines = split(trim(std::string_view(text).substr(0, text.find("Stack backtrace:"))), '\n');
  if (lines.back().empty()) return ".";
  // The first line of a full buffer lacks its start, and so perhaps the name of a secret.
  const std::size_t whole = lines.size() - (stderr_tail_.size() == kStderrKept ? 1 : 0);
  lines.erase(lines.begin(),
              lines.end() - static_cast<std::ptrdiff_t>(std::min(whole, kLastLines)));
  return cat(". Its last output:\n", join(lines, "\n"));
}

}  // namespace shim::codex
