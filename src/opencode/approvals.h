#pragma once

#include "opencode/project.h"

namespace shim::opencode {

/// A request that waits for the caller's decision.
struct Approval {
  Permission request;
  /// The primary session that it holds up.
  std::string session_id;
  std::string agent;
};

using Approvals = std::vector<Approval>;

/// The requests that wait for a decision. On the way it dismisses questions, and rejects what an
/// agent's own rules deny: the floor's `ask` hides those rules from OpenCode.
void pending_approvals(const ServerPtr& server, const Done<Approvals>& done);

/// The same for a project, or for one of its sessions. It starts no server.
void list_approvals(Project& project, const std::optional<std::string>& session_id,
                    const Done<Approvals>& done);

/// Gives the request that was answered.
void respond(Project& project, const std::string& permission_id, Response response,
             const Done<Approval>& done);

}  // namespace shim::opencode
