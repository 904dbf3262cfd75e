#pragma once

#include "base/poll.h"
#include "opencode/server/locks.h"
#include "opencode/server/program.h"
#include "opencode/server/server.h"

namespace shim::opencode {

/// The life of a project's one detached server, which every MCP process there shares.
class Supervisor {
public:
  Supervisor(os::EventLoop& loop, const Records& records, Locks& locks,
             std::filesystem::path directory, std::filesystem::path log,
             std::filesystem::path plugin)
      : loop_(loop),
        records_(records),
        locks_(locks),
        directory_(std::move(directory)),
        log_(std::move(log)),
        plugin_(std::move(plugin)) {}

  /// The project's server, or null if none is ready. A dead server's port may be anyone's, so every
  /// request must go through this check.
  OrFailure<ServerPtr> running();

  /// Gives the running server, and starts one if there is none.
  void ensure(const Done<ServerPtr>& done);

  /// Fails if this major version of OpenCode would work in another folder than the project's.
  OrFailure<> check_directory(std::int64_t major_version) const;

  /// Whether a server runs that cannot say what it is doing.
  void is_hung(const Done<bool>& done);

  /// Stops the server, and says whether one ran. A `hung` server gets little time to end by itself.
  void stop(bool hung, const Done<bool>& done);

private:
  void start(const Program& program, const Done<ServerPtr>& done);
  void launch(const Program& program, const std::vector<std::string>& agents,
              const Done<ServerPtr>& done);
  void await_port(const ServerRecord& record, const Done<ServerPtr>& done);
  void end_process(Duration grace, const Done<bool>& done);
  Failure start_failure(std::string_view what) const;

  os::EventLoop& loop_;
  const Records& records_;
  Locks& locks_;
  std::filesystem::path directory_;
  std::filesystem::path log_;
  std::filesystem::path plugin_;
  ServerPtr server_;
  Poll cleanup_;
};

}  // namespace shim::opencode
