#pragma once

#include "opencode/types.h"
#include "os/child.h"

// On 1.x, a session's `ask` rules reach neither its sub-agents nor the check for loops. So we add
// rules to the agents themselves, through the server's environment.
namespace shim::opencode {

/// Adds our rules after the project's general ones, and after the own rules of `agents`.
/// What the user's environment already adds is kept.
void add_agent_floor(os::Command& serve, const std::vector<std::string>& agents);

/// Notes whether the agent's rules, as the server reports them, hold the floor, and takes ours out.
void separate_agent_floor(Agent& agent);

}  // namespace shim::opencode
