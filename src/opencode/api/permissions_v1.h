#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <set>

#include "opencode/api/api.h"
#include "opencode/api/types.h"
#include "os/record_store.h"

// 1.x cannot list its pending requests while one of them lacks an optional value, as most fetches
// and patches do: the whole list fails. Its log still names each request, though not its session,
// which is found from the tool calls that are under way.
namespace shim::opencode {

struct LoggedRequest {
  /// The log gives only its id, permission and patterns.
  Permission request;
  Timestamp asked_at = 0;
};

struct RunningCall {
  std::string session_id;
  std::string tool;
  /// The call's arguments, one on each line.
  std::string input;
  /// When the model's response began, and when the call did.
  Timestamp response_at = 0;
  Timestamp started_at = 0;
  ToolCall call;
};

/// The request that a line of the log announces, if any.
std::optional<LoggedRequest> read_logged_request(std::string_view line, Timestamp now);

/// Removes from `calls` the one that most likely made the request, and gives it.
std::optional<RunningCall> take_requesting_call(const LoggedRequest& logged,
                                                std::vector<RunningCall>& calls);

/// The requests for approval of a 1.x server, from its list or, when that fails, from its log.
class PermissionsV1 : public std::enable_shared_from_this<PermissionsV1> {
public:
  using List = std::vector<Permission>;

  /// The log does not show answers, so every process notes its own in `answered`.
  PermissionsV1(Api api, std::filesystem::path log, os::RecordStore answered)
      : api_(std::move(api)), log_(std::move(log)), answered_(std::move(answered)) {}

  void list(const Done<List>& done);
  void respond(const std::string& id, Response response, std::string_view reason,
               const Done<>& done);

private:
  void list_from_log(const Done<List>& done);
  void read_log();
  void match_to_calls(std::vector<LoggedRequest> requests, std::vector<RunningCall> calls,
                      const Done<List>& done);

  Api api_;
  std::filesystem::path log_;
  os::RecordStore answered_;
  /// The requests that this process answered, but could not note in `answered_`.
  std::set<std::string> unrecorded_;
  std::streamoff log_read_ = 0;
  /// The logged requests that nobody is known to have answered, oldest first.
  std::vector<LoggedRequest> unanswered_;
};

}  // namespace shim::opencode
