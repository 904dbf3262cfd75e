#pragma once

#include "base/text.h"
#include "schema/channel.h"
#include "schema/form.h"
#include "schema/manifest.h"
#include "schema/report.h"

namespace shim::schema {

/// A place in a message, and the tools that depend on it.
struct Place {
  std::string method;
  std::string path;
  Direction direction = Direction::kSent;
  Words tools;

  bool sent() const { return direction == Direction::kSent; }

  /// The place one `step` deeper in the message. `entry` is the manifest's entry for that step.
  Place below(std::string_view step, const Entry& entry = {}) const;
};

/// Sorts changes into the classes of a report.
class Findings {
public:
  void breaking(const Place& place, std::string change);
  void review(const Place& place, std::string change);

  /// `subject` changed within `owner`. It counts once, however many paths lead there.
  void benign(std::string_view owner, std::string_view subject);
  /// Counts the names that only one side has.
  void benign(std::string_view owner, const Names& before, const Names& now);

  Report report() &&;

private:
  Report report_;
  Words benign_;
};

}  // namespace shim::schema
