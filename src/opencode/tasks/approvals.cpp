#include "opencode/tasks/approvals.h"

#include <algorithm>

#include "base/text.h"
#include "base/utf8.h"
#include "opencode/tasks/refusals.h"

namespace shim::opencode {
namespace {

constexpr Duration kRulesAge = 2s;
constexpr Duration kCallDelay = 2s;

/// Adds the whole shell line and its folder to a request, which itself names only the commands that
/// OpenCode parsed. They are in the tool call, which may reach the session a moment later.
void add_command(const ServerPtr& server, Permission& request, const Done<>& done) {
  const bool certain = is_shell(request.permission);
  if (request.message_id.empty() || (!certain && request.permission != "external_directory")) {
    return done({});
  }
  const auto take = [&request, certain](const Message& message) {
    const auto call = std::ranges::find(message.calls, request.call_id, &ToolCall::id);
    if (call == message.calls.end()) return false;
    if (call->command.empty()) return !certain && request.detail.empty();
    if (request.detail.empty()) request.detail = call->command;
    request.workdir = call->workdir;
    return true;
  };
  const auto check = [server, &request, take](const Done<bool>& next) {
    server->dialect().message(
        request.session_id, request.message_id,
        then(next, [take, next](const auto& message) { next(!message || take(*message)); }));
  };
  poll_until(server->loop(), {25ms, kCallDelay}, check, then(done, [done] { done({}); }));
}

void describe(const ServerPtr& server, Approval& approval, const Done<>& done) {
  const std::string& asker = approval.request.session_id;
  server->dialect().session(asker, then(done, [server, &approval, &asker, done](const auto& found) {
                              if (found) approval.agent = found->agent;
                              server->root_of(asker, into(approval.session_id, done));
                            }));
}

/// Rejects the requests that a rule denies, and gives the rest. OpenCode may reject other requests
/// along with one, so the list is read again after each rejection.
void reject_denied(const ServerPtr& server, const Catalog& catalog, Approvals all,
                   const Done<Approvals>& done) {
  const auto forbidden = std::ranges::find_if(
      all, [&](const Approval& one) { return catalog.forbids(one.agent, one.request); });
  if (forbidden == all.end()) return done(std::move(all));
  server->dialect().respond(forbidden->request, Response::kReject, kDenied,
                            then(done, [server, done] { pending_approvals(server, done); }));
}

void describe_all(const ServerPtr& server, const std::vector<Permission>& requests,
                  const Done<Approvals>& done) {
  if (requests.empty()) return done(Approvals());
  struct Details {
    Approvals approvals;
    Server::CatalogPtr catalog;
  };
  const auto details = std::make_shared<Details>();
  for (const Permission& request : requests) details->approvals.push_back({request});
  std::vector<Step> steps{
      [&](const Done<>& next) { server->catalog(kRulesAge, into(details->catalog, next)); }};
  for (Approval& approval : details->approvals) {
    steps.emplace_back([&](const Done<>& next) { describe(server, approval, next); });
    steps.emplace_back([&](const Done<>& next) { add_command(server, approval.request, next); });
  }
  in_parallel(steps, then(done, [server, details, done] {
                reject_denied(server, *details->catalog, std::move(details->approvals), done);
              }));
}

Failure not_pending(std::string_view id) {
  return {ErrorCode::kPermissionNotFound,
          cat("No request `", utf8::excerpt(id, 80),
              "` is waiting: it may have been answered. The action `permissions` lists them.")};
}

/// Records what `always` allows, or falls back on `once`.
Answered remember(const Project& project, const Approval& approval) {
  const Permission& request = approval.request;
  Rules rules;
  for (const auto& pattern : request.always)
    rules.push_back({request.permission, pattern, Effect::kAllow});
  const OrFailure<> saved =
      rules.empty()
          ? Failure{ErrorCode::kOpenCodeError, "OpenCode does not say what `always` would allow"}
          : project.records.allow_in(request.session_id, rules);
  if (saved) return {approval, Response::kAlways};
  return {approval, Response::kOnce,
          cat("The request was allowed only once: ", saved.error().message, ".")};
}

}  // namespace

void pending_approvals(const ServerPtr& server, const Done<Approvals>& done) {
  const Dialect& dialect = server->dialect();
  const auto requests = std::make_shared<std::vector<Permission>>();
  in_parallel({[&](const Done<>& next) { dialect.dismiss_questions(next); },
               [&](const Done<>& next) { dialect.permissions(into(*requests, next)); }},
              then(done, [server, requests, done] { describe_all(server, *requests, done); }));
}

void list_approvals(Project& project, const std::optional<std::string>& session_id,
                    const Done<Approvals>& done) {
  if (session_id) {
    if (const auto known = project.records.session(*session_id); !known) return done(known.error());
  }
  const auto server = project.supervisor.running();
  if (!server) return done(server.error());
  if (!*server) return done(Approvals());
  pending_approvals(*server, then(done, [session_id, done](Approvals all) {
    std::erase_if(all, [&](const auto& one) { return session_id && one.session_id != session_id; });
    done(std::move(all));
  }));
}

void respond(Project& project, const std::string& permission_id, Response response,
             const Done<Answered>& done) {
  // Under the lock, two answers cannot both seem to count, and none slips into a cancellation.
  project.locks.holding(Locks::Name::kSessions, done, [=, &project](const Done<Answered>& unlock) {
    const auto server = project.supervisor.running();
    if (!server) return unlock(server.error());
    if (!*server) return unlock(not_pending(permission_id));
    pending_approvals(*server, then(unlock, [=, &project](const Approvals& all) {
      const auto found = std::ranges::find_if(
          all, [&](const Approval& one) { return one.request.id == permission_id; });
      if (found == all.end()) return unlock(not_pending(permission_id));
      const bool rejects = response == Response::kReject;
      const Answered answered =
          response == Response::kAlways ? remember(project, *found) : Answered{*found, response};
      (*server)->dialect().respond(found->request, rejects ? response : Response::kOnce,
                                   rejects ? kRejected : "",
                                   then(unlock, [unlock, answered] { unlock(answered); }));
    }));
  });
}

bool is_allowed(const Project& project, const Permission& request) {
  // A request with no `always` may come from the log of 1.x, and then its session is a guess.
  if (request.always.empty() || request.patterns.empty()) return false;
  const Rules allowed = project.records.allowed_in(request.session_id);
  return std::ranges::all_of(request.patterns, [&](const std::string& resource) {
    return allows(allowed, request.permission, resource);
  });
}

void grant_allowed(Project& project, const ServerPtr& server, const std::string& task_id,
                   const Permission& request, const Done<>& done) {
  project.locks.holding(Locks::Name::kSessions, done, [=, &project](const Done<>& unlock) {
    const auto task = project.records.task(task_id);
    if (!task || task->ending) return unlock({});
    server->dialect().respond(request, Response::kOnce, "", unlock);
  });
}

}  // namespace shim::opencode
