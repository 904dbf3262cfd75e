#pragma once

#include <string>
#include <string_view>

#include "base/json.h"

namespace shim::rpc {

/// What can be learnt of a message in constant memory, without parsing it. A message that is
/// too big to parse still gets its error under its own id, so that its sender does not wait.
class Outline {
public:
  void feed(std::string_view bytes);

  /// About how many JSON values the message holds.
  std::size_t values() const { return values_; }

  /// The top-level `id`, or null.
  json::value id() const;

  bool has_method() const { return has_method_; }

private:
  void end_member();

  std::size_t depth_ = 0;
  std::size_t values_ = 0;
  bool in_string_ = false;
  bool escaped_ = false;
  bool has_method_ = false;
  std::string member_;  // the start of the current top-level member, without white space
  std::string id_;
};

}  // namespace shim::rpc
