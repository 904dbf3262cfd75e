#pragma once

#include <cstdint>

// A Codex that is killed cannot stop its commands, and they lead process groups of their own.
// Linux lets us inherit them. Elsewhere these functions do nothing.
namespace shim::os {

/// From now on, descendants that lose their parent become our children.
void adopt_orphans();

/// Kills every adopted process, with its descendants.
void kill_adopted();

/// Collects the exit status of adopted processes that have ended.
void reap_adopted();

/// Tells our own children from adopted ones.
void set_own_child(std::int64_t pid, bool own);

/// While it lives, orphans go to the system as usual.
class AdoptionPause {
public:
  AdoptionPause();
  AdoptionPause(const AdoptionPause&) = delete;
  AdoptionPause& operator=(const AdoptionPause&) = delete;
  ~AdoptionPause();
};

}  // namespace shim::os
