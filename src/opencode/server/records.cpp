#include "opencode/server/records.h"

#include <algorithm>
#include <array>
#include <set>

#include "base/text.h"
#include "base/utf8.h"

namespace shim::opencode {
namespace {

constexpr std::int64_t kFormat = 1;
constexpr std::string_view kSettings = "settings";
constexpr std::string_view kServer = "server";
constexpr std::array<std::string_view, 5> kStatusNames{"accepted", "input_required", "completed",
                                                       "failed", "cancelled"};

template <class T>
OrFailure<T> stored(Result<T> result) {
  return with_code(ErrorCode::kStorageError, std::move(result));
}

Failure unknown(ErrorCode code, std::string_view kind, std::string_view id) {
  return {code, cat("There is no ", kind, " `", utf8::excerpt(id, 80),
                    "` that these tools started in this project, or it has been deleted.")};
}

}  // namespace

struct AllowedRecord {
  Rules rules;
};

std::string_view name_of(Status status) {
  return kStatusNames.at(static_cast<std::size_t>(status));
}

// The codecs are found through their arguments' namespace, so they cannot be in the unnamed one.

static void encode(const Settings& settings, json::value& out) {
  ObjectWriter(out)
      .put("defaultModel", settings.default_model)
      .put("reuseHours", settings.reuse_hours)
      .put("cleanupDays", settings.cleanup_days);
}

static bool decode(const json::value& value, Settings& out, const Path& path) {
  const ObjectReader in(value, path);
  return in && in.optional("defaultModel", out.default_model) &&
         in.optional("reuseHours", out.reuse_hours) && in.optional("cleanupDays", out.cleanup_days);
}

static void encode(const ServerRecord& server, json::value& out) {
  ObjectWriter(out)
      .put("pid", server.process.pid)
      .put("birth", server.process.birth)
      .put("port", std::int64_t{server.endpoint.port})
      .put("password", server.endpoint.password)
      .put("majorVersion", server.major_version)
      .put("log", server.log);
}

static bool decode(const json::value& value, ServerRecord& out, const Path& path) {
  const ObjectReader in(value, path);
  std::int64_t port = 0;
  const bool whole = in && in.required("pid", out.process.pid) &&
                     in.required("birth", out.process.birth) && in.required("port", port) &&
                     in.required("password", out.endpoint.password) &&
                     in.required("majorVersion", out.major_version) && in.required("log", out.log);
  out.endpoint.port = static_cast<std::uint16_t>(port);
  return whole;
}

static void encode(const SessionRecord& session, json::value& out) {
  ObjectWriter(out)
      .put("id", session.id)
      .put("model", session.model)
      .put("taskId", session.task_id)
      .put("usedAt", session.used_at)
      .put("ownerPid", session.owner.pid)
      .put("ownerBirth", session.owner.birth);
}

static bool decode(const json::value& value, SessionRecord& out, const Path& path) {
  const ObjectReader in(value, path);
  return in && in.required("id", out.id) && in.required("model", out.model) &&
         in.required("taskId", out.task_id) && in.required("usedAt", out.used_at) &&
         in.optional("ownerPid", out.owner.pid) && in.optional("ownerBirth", out.owner.birth);
}

static void encode(const Rule& rule, json::value& out) {
  ObjectWriter(out).put("permission", rule.permission).put("pattern", rule.pattern);
}

static bool decode(const json::value& value, Rule& out, const Path& path) {
  const ObjectReader in(value, path);
  out.effect = Effect::kAllow;
  return in && in.required("permission", out.permission) && in.required("pattern", out.pattern);
}

static void encode(const AllowedRecord& allowed, json::value& out) {
  ObjectWriter(out).put("rules", allowed.rules);
}

static bool decode(const json::value& value, AllowedRecord& out, const Path& path) {
  const ObjectReader in(value, path);
  return in && in.required("rules", out.rules);
}

static void encode(const MessageRef& message, json::value& out) {
  ObjectWriter(out).put("sessionId", message.session_id).put("id", message.id);
}

static bool decode(const json::value& value, MessageRef& out, const Path& path) {
  const ObjectReader in(value, path);
  return in && in.required("sessionId", out.session_id) && in.required("id", out.id);
}

static void encode(const Ending& ending, json::value& out) {
  ObjectWriter(out)
      .put("status", name_of(ending.status))
      .put("messageIds", ending.message_ids)
      .put("cause", ending.cause)
      .put("errorCode", ending.status == Status::kFailed
                            ? std::optional(std::string(name_of(ending.code)))
                            : std::nullopt)
      .put("refusals", ending.refusals)
      .put("refusalsPartial", ending.refusals_partial);
}

static bool decode(const json::value& value, Ending& out, const Path& path) {
  const ObjectReader in(value, path);
  std::string status;
  if (!in || !in.required("status", status)) return false;
  const auto found = std::ranges::find(kStatusNames, status);
  if (found == kStatusNames.end()) return (path / "status").fail("is unknown");
  out.status = static_cast<Status>(found - kStatusNames.begin());
  std::string code;
  const bool whole = in.required("messageIds", out.message_ids) &&
                     in.required("cause", out.cause) && in.optional("errorCode", code) &&
                     in.optional("refusals", out.refusals) &&
                     in.optional("refusalsPartial", out.refusals_partial);
  // Release 0.1.0 stored no code. Only the model's failures have messages.
  const bool by_opencode = out.status == Status::kFailed && out.message_ids.empty();
  out.code = error_code_named(code).value_or(by_opencode ? ErrorCode::kOpenCodeError
                                                         : ErrorCode::kModelError);
  return whole;
}

static void encode(const TaskChanges& changes, json::value& out) {
  ObjectWriter(out).put("files", changes.files).put("warnings", changes.warnings);
}

static bool decode(const json::value& value, TaskChanges& out, const Path& path) {
  const ObjectReader in(value, path);
  return in && in.optional("files", out.files) && in.required("warnings", out.warnings);
}

static void encode(const TaskRecord& task, json::value& out) {
  ObjectWriter(out)
      .put("id", task.id)
      .put("sessionId", task.session_id)
      .put("promptId", task.prompt_id)
      .put("model", task.model)
      .put("serverPid", task.server.pid)
      .put("serverBirth", task.server.birth)
      .put("startedAt", task.started_at)
      .put("ending", task.ending)
      .put("sessionReused", task.session_reused)
      .put("changes", task.changes);
}

static bool decode(const json::value& value, TaskRecord& out, const Path& path) {
  const ObjectReader in(value, path);
  return in && in.required("id", out.id) && in.required("sessionId", out.session_id) &&
         in.required("promptId", out.prompt_id) && in.required("model", out.model) &&
         in.required("serverPid", out.server.pid) && in.required("serverBirth", out.server.birth) &&
         in.required("startedAt", out.started_at) && in.optional("ending", out.ending) &&
         in.optional("sessionReused", out.session_reused) && in.optional("changes", out.changes);
}

std::vector<SessionRecord> reusable_by(const os::ProcessMark& self,
                                       std::vector<SessionRecord> sessions) {
  const bool has_own = std::ranges::count(sessions, self, &SessionRecord::owner) > 0;
  std::erase_if(sessions, [&](const SessionRecord& session) {
    return has_own ? session.owner != self : os::still_runs(session.owner);
  });
  return sessions;
}

Records::Records(const std::filesystem::path& folder)
    : project_(folder, kFormat),
      sessions_(folder / "sessions", kFormat),
      tasks_(folder / "tasks", kFormat),
      answered_(folder / "answered", kFormat),
      allowed_(folder / "allowed", kFormat) {}

OrFailure<Settings> Records::settings() const {
  return project_.contains(kSettings) ? stored(project_.read<Settings>(kSettings)) : Settings{};
}

OrFailure<> Records::save(const Settings& settings) const {
  return stored(project_.write(kSettings, settings));
}

OrFailure<std::optional<ServerRecord>> Records::server() const {
  auto server = stored(project_.read<std::optional<ServerRecord>>(kServer));
  if (!server && !project_.contains(kServer)) return std::nullopt;
  if (server || !project_.is_damaged(kServer)) return server;
  for (const SessionRecord& used : sessions()) {
    if (const auto latest = task(used.task_id)) return ServerRecord{latest->server};
  }
  return std::nullopt;
}

OrFailure<> Records::save(const ServerRecord& server) const {
  return stored(project_.write(kServer, server));
}

void Records::forget_server() const {
  project_.remove(kServer);
  for (const auto& id : answered_.ids()) answered_.remove(id);
  for (const auto& id : allowed_.ids()) allowed_.remove(id);
}

OrFailure<SessionRecord> Records::session(std::string_view id) const {
  return sessions_.contains(id) ? stored(sessions_.read<SessionRecord>(id))
                                : unknown(ErrorCode::kSessionNotFound, "session", id);
}

std::vector<SessionRecord> Records::sessions() const {
  std::vector<SessionRecord> all;
  for (const auto& id : sessions_.ids()) {
    if (auto session = sessions_.read<SessionRecord>(id)) all.push_back(std::move(*session));
  }
  std::ranges::sort(all, std::greater(), &SessionRecord::used_at);
  return all;
}

OrFailure<> Records::save(const SessionRecord& session) const {
  return stored(sessions_.write(session.id, session));
}

void Records::forget_sessions(const std::vector<std::string>& ids) const {
  const std::set<std::string> gone(ids.begin(), ids.end());
  for (const auto& id : tasks_.ids()) {
    const auto task = tasks_.read<TaskRecord>(id);
    if (task && gone.contains(task->session_id)) tasks_.remove(id);
  }
  for (const auto& id : ids) {
    sessions_.remove(id);
    allowed_.remove(id);
  }
}

OrFailure<TaskRecord> Records::task(std::string_view id) const {
  if (!tasks_.contains(id)) return unknown(ErrorCode::kTaskNotFound, "task", id);
  auto task = stored(tasks_.read<TaskRecord>(id));
  const auto held = held_endings_.find(id);
  if (task && !task->ending && held != held_endings_.end()) task->ending = held->second;
  return task;
}

OrFailure<> Records::save(const TaskRecord& task) const {
  return stored(tasks_.write(task.id, task));
}

void Records::hold_ending(const std::string& task_id, const Ending& ending) {
  held_endings_.emplace(task_id, ending);
}

bool Records::save_held_ending(const std::string& task_id) {
  const auto ended = task(task_id);
  if (tasks_.contains(task_id) && !(ended && save(*ended))) return false;
  held_endings_.erase(task_id);
  return true;
}

Rules Records::allowed_in(std::string_view session_id) const {
  auto allowed = allowed_.read<AllowedRecord>(session_id);
  return allowed ? std::move(allowed->rules) : Rules();
}

OrFailure<> Records::allow_in(std::string_view session_id, const Rules& more) const {
  AllowedRecord allowed{allowed_in(session_id)};
  allowed.rules.insert(allowed.rules.end(), more.begin(), more.end());
  return stored(allowed_.write(session_id, allowed));
}

bool Records::has_open_task(const SessionRecord& session) const {
  const auto latest = task(session.task_id);
  return latest && !latest->ending;
}

}  // namespace shim::opencode
