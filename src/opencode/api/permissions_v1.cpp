#include "opencode/api/permissions_v1.h"

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <fstream>

#include "base/codec.h"
#include "base/text.h"
#include "opencode/api/readers.h"
#include "os/record_store.h"

namespace shim::opencode {
namespace {

/// What stands before `end` in `line`, which moves past `end`.
std::string_view take_until(std::string_view& line, std::string_view end) {
  const auto size = std::min(line.find(end), line.size());
  const auto taken = line.substr(0, size);
  line.remove_prefix(std::min(size + end.size(), line.size()));
  return taken;
}

/// After its prefix, an id has the low 36 bits of its time in hexadecimal.
Timestamp time_in(std::string_view id, Timestamp now) {
  constexpr Timestamp kRange = Timestamp{1} << 36U;
  take_until(id, "_");
  id = id.substr(0, 9);
  Timestamp low = 0;
  std::from_chars(id.data(), id.data() + id.size(), low, 16);
  return (now - low + kRange / 2) / kRange * kRange + low;
}

bool can_ask(const RunningCall& call, const LoggedRequest& logged) {
  const std::string& permission = logged.request.permission;
  if (call.response_at > logged.asked_at) return false;
  if (permission == "edit" && (call.tool == "write" || call.tool == "apply_patch")) return true;
  return permission == call.tool || permission == "external_directory" || permission == "doom_loop";
}

/// Whether the call's arguments mention each pattern of the request. A path may be relative in one
/// and absolute in the other, so only its last part is compared.
bool mentions(const RunningCall& call, const LoggedRequest& logged) {
  return std::ranges::all_of(logged.request.patterns, [&](std::string_view pattern) {
    if (pattern.ends_with("/*")) pattern.remove_suffix(2);
    const bool is_path = logged.request.permission == "edit" || logged.request.permission == "read";
    return contains(call.input, is_path ? split(pattern, '/').back() : pattern);
  });
}

using Calls = std::vector<RunningCall>;

/// How long a request may be in the log before its tool call is in the session.
constexpr Duration kLongestCallDelay = 5s;

Permission read_permission(const Field& entry) {
  return {entry["id"].id(),
          entry["sessionID"].id(),
          entry["permission"].needed().text(),
          entry["patterns"].needed().texts(),
          entry["always"].texts(),
          read_detail(entry["metadata"]),
          {},
          entry["tool"]["messageID"].text(),
          entry["tool"]["callID"].text()};
}

Calls read_running_calls(const Field& messages) {
  const auto line = [](const Field& argument) {
    return cat(argument.key(), ": ", argument.text());
  };
  Calls calls;
  for (const Field& message : messages.items()) {
    for (const Field& part : message["parts"].items()) {
      const Field state = part["state"];
      if (state["status"].text() != "running" && state["status"].text() != "pending") continue;
      calls.push_back({part["sessionID"].id(), part["tool"].text(),
                       join(state["input"].each(line), "\n"),
                       message["info"]["time"]["created"].number(), state["time"]["start"].number(),
                       read_tool_call(part)});
    }
  }
  return calls;
}

void find_running_calls(const Api& api, const std::set<std::string>& sessions,
                        const Done<Calls>& done) {
  const auto all = std::make_shared<Calls>();
  std::vector<Step> steps;
  steps.reserve(sessions.size());
  for (const auto& session : sessions) {
    steps.emplace_back([&](const Done<>& next) {
      api.get<Calls>(cat("/session/", session, "/message?limit=", kMessageWindow),
                     read_running_calls, then(next, [all, next](const Calls& calls) {
                       all->insert(all->end(), calls.begin(), calls.end());
                       next({});
                     }));
    });
  }
  in_parallel(steps, then(done, [all, done] { done(std::move(*all)); }));
}

}  // namespace

std::optional<LoggedRequest> read_logged_request(std::string_view line, Timestamp now) {
  take_until(line, " message=");
  if (take_until(line, " id=") != "asking") return std::nullopt;
  Permission request{.id = std::string(take_until(line, " permission="))};
  request.permission = take_until(line, " patterns=");
  // A JSON array, which is quoted as a JSON string unless it is empty.
  auto patterns = parse_json(line);
  if (patterns && patterns->is_string()) patterns = parse_json(patterns->get_string());
  auto texts = patterns ? decode_as<std::vector<std::string>>(*patterns) : patterns.error();
  if (!texts || !os::RecordStore::is_valid_id(request.id)) return std::nullopt;
  request.patterns = std::move(*texts);
  const Timestamp asked_at = time_in(request.id, now);
  return LoggedRequest{std::move(request), asked_at};
}

std::optional<RunningCall> take_requesting_call(const LoggedRequest& logged,
                                                std::vector<RunningCall>& calls) {
  const auto best = std::ranges::min_element(calls, {}, [&](const RunningCall& call) {
    return std::tuple(!can_ask(call, logged), !mentions(call, logged),
                      std::abs(call.started_at - logged.asked_at));
  });
  if (best == calls.end() || !can_ask(*best, logged)) return std::nullopt;
  RunningCall asker = std::move(*best);
  calls.erase(best);
  return asker;
}

void PermissionsV1::list(const Done<List>& done) {
  api_.list<Permission>("/permission", "", read_permission,
                        [self = shared_from_this(), done](OrFailure<List> listed) {
                          if (listed || listed.error().http_status != 400) {
                            return done(std::move(listed));
                          }
                          self->list_from_log(done);
                        });
}

void PermissionsV1::respond(const std::string& id, Response response, std::string_view reason,
                            const Done<>& done) {
  json::object body{{"reply", name_of(response)}};
  if (!reason.empty()) body["message"] = reason;
  api_.send_each({{"POST", cat("/permission/", id, "/reply"), to_json(body)}},
                 then(done, [self = shared_from_this(), id, done] {
                   // The answer counts even if a full disk keeps it from being recorded.
                   if (!self->answered_.write(id, json::object())) self->unrecorded_.insert(id);
                   done({});
                 }));
}

void PermissionsV1::list_from_log(const Done<List>& done) {
  read_log();
  const Done<Calls> with_calls =
      then(done, [self = shared_from_this(), requests = unanswered_, done](Calls calls) {
        self->match_to_calls(requests, std::move(calls), done);
      });
  api_.get<std::set<std::string>>("/session/status", read_active,
                                  then(done, [api = api_, with_calls](const auto& active) {
                                    find_running_calls(api, active, with_calls);
                                  }));
}

void PermissionsV1::read_log() {
  std::ifstream log(log_, std::ios::binary);
  log.seekg(log_read_);
  // A line with no end is still being written.
  for (std::string line; std::getline(log, line) && !log.eof();) {
    log_read_ += static_cast<std::streamoff>(line.size()) + 1;
    if (auto logged = read_logged_request(line, timestamp_now()))
      unanswered_.push_back(std::move(*logged));
  }
  std::erase_if(unanswered_, [&](const auto& logged) {
    return answered_.contains(logged.request.id) || unrecorded_.contains(logged.request.id);
  });
}

/// Finds the tool call behind each logged request. A request with no such call was answered along
/// with another, or outlived an abort. It is rejected, which makes OpenCode's list work again.
void PermissionsV1::match_to_calls(std::vector<LoggedRequest> requests, Calls calls,
                                   const Done<List>& done) {
  List pending;
  std::vector<Step> rejections;
  std::ranges::reverse(requests);
  for (LoggedRequest& logged : requests) {
    if (auto asker = take_requesting_call(logged, calls)) {
      logged.request.session_id = std::move(asker->session_id);
      logged.request.detail = asker->call.command.empty() ? asker->input : asker->call.command;
      logged.request.workdir = asker->call.workdir;
      pending.push_back(std::move(logged.request));
    } else if (!is_within(logged.asked_at, kLongestCallDelay)) {
      rejections.emplace_back(
          [self = shared_from_this(), id = logged.request.id](const Done<>& next) {
            self->respond(id, Response::kReject, "This could not be put to the user.", next);
          });
    }
  }
  std::ranges::reverse(pending);
  in_sequence(std::move(rejections), then(done, [pending, done] { done(pending); }));
}

}  // namespace shim::opencode
