#pragma once

#include <optional>

#include "opencode/http_client.h"
#include "opencode/types.h"
#include "os/detached.h"
#include "os/record_store.h"

// What we keep on disk for a project: ids, models and times, and never a prompt or an output.
namespace shim::opencode {

struct Settings {
  /// OpenCode's own, if empty.
  std::string default_model;
  double reuse_hours = 24;
  double cleanup_days = 30;
};

struct ServerRecord {
  os::ProcessMark process;
  /// The port is 0 until the server is ready.
  Endpoint endpoint;
  std::int64_t major_version = 0;
  /// The file that it prints to.
  std::string log;
};

/// A session that we made.
struct SessionRecord {
  std::string id;
  std::string model;
  /// Its latest task; empty if it has had none.
  std::string task_id;
  Timestamp used_at = 0;
};

enum class Status { kAccepted, kInputRequired, kCompleted, kFailed, kCancelled };

std::string_view name_of(Status status);

/// How a task ended. The texts stay in OpenCode.
struct Ending {
  Status status = Status::kFailed;
  /// The messages that hold the output and the error.
  std::vector<std::string> message_ids;
  /// Our own words for a failure that no message explains.
  std::string cause;

  bool operator==(const Ending&) const = default;
};

struct TaskRecord {
  std::string id;
  std::string session_id;
  std::string prompt_id;
  std::string model;
  os::ProcessMark server;
  Timestamp started_at = 0;
  std::optional<Ending> ending;
};

class Records {
public:
  explicit Records(const std::filesystem::path& folder);

  Result<Settings> settings() const;
  Result<> save(const Settings& settings) const;

  Result<std::optional<ServerRecord>> server() const;
  Result<> save(const ServerRecord& server) const;
  /// With its answered requests.
  void forget_server() const;
  const os::RecordStore& answered_requests() const { return answered_; }

  Result<SessionRecord> session(std::string_view id) const;
  /// Those that can be read, the last used first.
  std::vector<SessionRecord> sessions() const;
  Result<> save(const SessionRecord& session) const;
  /// With their tasks.
  void forget_sessions(const std::vector<std::string>& ids) const;

  Result<TaskRecord> task(std::string_view id) const;
  Result<> save(const TaskRecord& task) const;

  /// Whether the session's latest task has not been seen to end.
  bool has_open_task(const SessionRecord& session) const;

private:
  os::RecordStore project_;
  os::RecordStore sessions_;
  os::RecordStore tasks_;
  os::RecordStore answered_;
};

}  // namespace shim::opencode
