#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/codec.h"

namespace shim::tools::review {

/// The reviewer is a model, and may leave out any of the optional parts.
struct Finding {
  std::string title;
  std::string body;
  /// From 0, the most urgent, to 3.
  std::optional<std::int64_t> priority;
  std::optional<double> confidence;
  std::optional<std::string> file;
  std::optional<std::int64_t> line_start;
  std::optional<std::int64_t> line_end;
};

/// What the reviewer concluded.
struct Assessment {
  bool correct = false;
  std::vector<Finding> findings;
};

/// Reads the last review in a rollout, the file in which Codex stores a thread. app-server gives a
/// review only as prose, with no verdict. It returns nothing unless all of it can be read.
std::optional<Assessment> assessment_in(std::string_view rollout);

/// Adds `verdict` and `findings` to a result. Both are null if there is no assessment.
void put_assessment(ObjectWriter& out, const std::optional<Assessment>& assessment);

/// Adds the schemas of `verdict`, `findings` and `target`.
void add_review_properties(json::object& properties);

}  // namespace shim::tools::review
