#include "os/orphans.h"

// Linux has orphans_linux.cpp instead.
#ifndef __linux__
namespace shim::os {

void adopt_orphans() {}
void kill_adopted() {}
void kill_marked(const std::string& /*variable*/, const std::set<std::string>& /*values*/) {}
void kill_marked_anywhere(const std::string& /*variable*/, const std::set<std::string>& /*values*/,
                          Age /*age*/) {}
void kill_marked_on_stop_signals(const std::string& /*variable*/) {}
void reap_adopted() {}
void set_own_child(std::int64_t /*pid*/, bool /*own*/) {}
AdoptionPause::AdoptionPause() = default;
AdoptionPause::~AdoptionPause() = default;

}  // namespace shim::os
#endif
