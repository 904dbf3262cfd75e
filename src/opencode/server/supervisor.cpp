#include "opencode/server/supervisor.h"

#include "base/scrub.h"
#include "base/text.h"
#include "opencode/policy/shell_guard.h"
#include "opencode/server/program.h"
#include "os/files.h"
#include "os/sessions.h"
#include "os/system.h"

namespace shim::opencode {
namespace {

constexpr Duration kCheckInterval = 20ms;
constexpr Duration kServerStartLimit = 60s;
constexpr Duration kServerStopLimit = 10s;
constexpr Duration kHungAfter = 5s;
constexpr Duration kHungStopLimit = 500ms;

void await_end(Scheduler& scheduler, const os::ProcessMark& process, Duration limit,
               const Done<bool>& done) {
  const auto gone = [process](const Done<bool>& next) { next(!os::still_runs(process)); };
  poll_until(scheduler, {kCheckInterval, limit}, gone, done);
}

std::string printed(const std::filesystem::path& log) {
  const auto text = os::read_file(log);
  return text ? without_ansi(*text) : "";
}

}  // namespace

OrFailure<> Supervisor::check_directory(std::int64_t major_version) const {
  const std::string taken_for = directory_on_v1(directory_.string());
  if (major_version != 1 || taken_for == directory_.string()) return {};
  return Failure{ErrorCode::kOpenCodeConfig,
                 cat("OpenCode 1.x cannot work in ", directory_.string(),
                     ": it decodes the `%` in that path, and would run the task in ", taken_for,
                     ". Rename the folder, or use OpenCode 2.")};
}

OrFailure<ServerPtr> Supervisor::running() {
  const auto stored = records_.server();
  if (!stored) return stored.error();
  const auto& record = *stored;
  if (!record || record->endpoint.port == 0 || !os::still_runs(record->process)) {
    server_ = nullptr;
  } else if (!server_ || server_->record().process != record->process) {
    server_ = std::make_shared<Server>(loop_, records_, *record);
  }
  return server_;
}

void Supervisor::ensure(const Done<ServerPtr>& done) {
  if (auto server = running(); !server || *server) return done(std::move(server));
  locks_.holding(Locks::Name::kServer, done, [this](const Done<ServerPtr>& unlock) {
    if (auto server = running(); !server || *server) return unlock(std::move(server));
    const Done<ServerPtr> publish = [this, unlock](const OrFailure<ServerPtr>& server) {
      const auto saved = server ? records_.save((*server)->record()) : server.error();
      if (saved) return unlock(server_ = *server);
      end_process(kServerStopLimit,
                  [unlock, saved](const OrFailure<bool>& /*the first failure is reported*/) {
                    unlock(saved.error());
                  });
    };
    find_program(
        loop_, then(publish, [this, publish](const Program& program) { start(program, publish); }));
  });
}

void Supervisor::is_hung(const Done<bool>& done) {
  const auto server = running();
  if (!server) return done(server.error());
  if (!*server) return done(false);
  (*server)->dialect().active(kHungAfter, [this, done, asked = loop_.now()](const auto& answered) {
    // An error that comes at once is an answer.
    done(!answered && loop_.now() - asked >= kHungAfter);
  });
}

void Supervisor::stop(bool hung, const Done<bool>& done) {
  locks_.holding(
      Locks::Name::kServer, done,
      std::bind_front(&Supervisor::end_process, this, hung ? kHungStopLimit : kServerStopLimit));
}

/// Starts the server. Only a running server can tell which agents escape the minimum policy, so if
/// any do, it is started again with rules for them.
void Supervisor::start(const Program& program, const Done<ServerPtr>& done) {
  if (const auto usable = check_directory(program.major_version); !usable)
    return done(usable.error());
  launch(program, {}, then(done, [this, program, done](const ServerPtr& server) {
           server->catalog(0s, then(done, [this, program, server, done](const auto& catalog) {
                             const auto agents = catalog->agents_that_escape();
                             if (agents.empty()) return done(server);
                             launch(program, agents, done);
                           }));
         }));
}

/// Runs `opencode serve`, after ending any server that was left half started.
void Supervisor::launch(const Program& program, const std::vector<std::string>& agents,
                        const Done<ServerPtr>& done) {
  end_process(
      kServerStopLimit, then(done, [this, program, agents, done] {
        if (const auto made = os::make_private_folder(log_.parent_path()); !made) {
          return done(Failure{ErrorCode::kStorageError, made.error().message});
        }
        const std::string password = os::random_token();
        os::Command serve = serve_command(program, directory_, password);
        auto guarded = with_code(ErrorCode::kStorageError, install_shell_guard(plugin_));
        if (guarded) guarded = add_config(serve, program, {plugin_, agents});
        if (!guarded) return done(guarded.error());
        const auto pid = os::start_detached(serve, log_);
        if (!pid) return done(Failure{ErrorCode::kOpenCodeExited, pid.error().message});
        const auto process = os::mark_of(*pid);
        if (!process) return done(start_failure("ended at once"));
        // The server is recorded before it is ready, so that it is found even if this process dies
        // now.
        const ServerRecord record{*process, {0, password}, program.major_version, log_.string()};
        if (const auto saved = records_.save(record); !saved) {
          os::kill_detached(*process);
          return done(saved.error());
        }
        await_port(record, done);
      }));
}

void Supervisor::await_port(const ServerRecord& record, const Done<ServerPtr>& done) {
  const auto listens = [this, record](const Done<bool>& next) {
    if (!os::still_runs(record.process)) return next(start_failure("ended at once"));
    next(port_in(printed(log_)).has_value());
  };
  poll_until(loop_, {kCheckInterval, kServerStartLimit}, listens, then(done, [this, record, done] {
               const auto port = port_in(printed(log_));
               if (!port) return done(start_failure("did not listen within a minute"));
               ServerRecord ready = record;
               ready.endpoint.port = *port;
               done(std::make_shared<Server>(loop_, records_, std::move(ready)));
             }));
}

void Supervisor::end_process(Duration grace, const Done<bool>& done) {
  const auto stored = records_.server();
  if (!stored) return done(stored.error());
  const ServerRecord record = stored->value_or(ServerRecord{});
  const os::ProcessMark process = record.process;
  const bool ran = os::still_runs(process);
  // OpenCode leaves commands running when it ends, and they can be found only while it runs.
  const auto commands = ran ? os::child_sessions(process.pid) : std::vector<os::Session>();
  const Done<bool> finish = then(done, [this, process, commands, ran, done](bool ended) {
    if (!ended)
      return done(Failure{ErrorCode::kTimeout,
                          cat("OpenCode's server (pid ", process.pid, ") does not stop.")});
    records_.forget_server();
    cleanup_ = os::end_sessions(loop_, commands, [ran, done] { done(ran); });
  });
  os::terminate_detached(process);
  await_end(loop_, process, grace, then(done, [this, process, finish] {
              os::kill_detached(process);
              await_end(loop_, process, kServerStopLimit, finish);
            }));
}

Failure Supervisor::start_failure(std::string_view what) const {
  // Later lines may quote a config file.
  const std::string output = printed(log_);
  auto lines = split(output, '\n');
  std::erase_if(lines,
                [](auto line) { return trim(line).empty() || contains(line, "level=INFO"); });
  const std::string first_line = lines.empty() ? "" : quote(lines.front(), 300);
  return {ErrorCode::kOpenCodeExited,
          cat("`opencode serve` ", what, ". Its output is in ", log_.string(),
              first_line.empty() ? "." : ", and says: ", first_line)};
}

}  // namespace shim::opencode
