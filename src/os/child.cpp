#include "os/child.h"

#include "base/text.h"
#include "os/system.h"

namespace shim::os {

std::vector<std::string> Command::full_environment() const {
  std::map<std::string, std::string> by_key;
  if (inherit_env) {
    for (const auto& [name, value] : environment())
      by_key[variable_key(name)] = cat(name, "=", value);
  }
  for (const auto& [name, value] : env) {
    by_key.erase(variable_key(name));
    if (value) by_key[variable_key(name)] = cat(name, "=", *value);
  }
  std::vector<std::string> entries;
  entries.reserve(by_key.size());
  for (auto& [key, entry] : by_key) entries.push_back(std::move(entry));
  return entries;
}

std::string ExitStatus::describe() const {
  return signal != 0 ? cat("signal ", signal) : cat("exit code ", code);
}

}  // namespace shim::os
