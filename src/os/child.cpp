#include "os/child.h"

#include "base/text.h"
#include "os/system.h"

namespace shim::os {

std::vector<std::string> Command::full_environment() const {
  std::vector<std::string> entries;
  if (inherit_env) {
    for (const auto& [name, value] : environment()) {
      if (!env.contains(name)) entries.push_back(cat(name, "=", value));
    }
  }
  for (const auto& [name, value] : env) {
    if (value) entries.push_back(cat(name, "=", *value));
  }
  return entries;
}

std::string ExitStatus::describe() const {
  return signal != 0 ? cat("signal ", signal) : cat("exit code ", code);
}

}  // namespace shim::os
