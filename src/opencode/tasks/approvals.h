#pragma once

#include "opencode/server/project.h"

namespace shim::opencode {

/// A request that waits for the caller's decision.
struct Approval {
  Permission request;
  /// The primary session that waits for the answer. The request itself may be a sub-agent's.
  std::string session_id;
  std::string agent;
};

using Approvals = std::vector<Approval>;

/// Gives the requests that wait for a decision. It also dismisses questions, and rejects what an
/// agent's own rules deny, because our `ask` rules hide those denies from OpenCode.
void pending_approvals(const ServerPtr& server, const Done<Approvals>& done);

/// Gives the pending requests of a project, or of one of its sessions. It starts no server.
void list_approvals(Project& project, const std::optional<std::string>& session_id,
                    const Done<Approvals>& done);

struct Answered {
  Approval approval;
  /// The response that took effect.
  Response response = Response::kOnce;
  /// Why that is `once` although the caller said `always`; else empty.
  std::string warning;
};

/// Answers a request. OpenCode would apply `always` to every session, and over any deny. So it is
/// told `once`, and we record the patterns for the session that asked.
void respond(Project& project, const std::string& permission_id, Response response,
             const Done<Answered>& done);

/// Whether an earlier `always` in the request's own session covers all that it asks for.
bool is_allowed(const Project& project, const Permission& request);

/// Answers `once` to a request that `is_allowed`, unless the task has been cancelled meanwhile.
void grant_allowed(Project& project, const ServerPtr& server, const std::string& task_id,
                   const Permission& request, const Done<>& done);

}  // namespace shim::opencode
