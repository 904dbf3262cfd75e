#pragma once

#include <filesystem>

#include "codex/call/outcome.h"
#include "mcp/tool_result.h"
#include "tools/review/activity.h"
#include "tools/review/assessment.h"
#include "tools/review/target.h"

namespace shim::tools::review {

inline constexpr std::size_t kMostAnswerCharacters = 50'000;

/// All that a call of the three tools has to tell.
struct Report {
  codex::Outcome outcome;
  /// The code of a failure that is not Codex's, and so is not in the outcome.
  std::string_view refusal_code;
  Activity activity;
  Duration duration{};
  /// Whether the call gave an output schema.
  bool wants_json = false;

  struct Review {
    std::optional<Target> target;
    std::optional<Assessment> assessment;
  };
  /// Set for `codex_review`.
  std::optional<Review> review;
};

json::object output_schema();

/// An answer that is too long is stored under the Codex home `home`.
mcp::ToolResult result_of(const Report& report, const std::filesystem::path& home);

/// For a call that was turned down before it reached Codex.
mcp::ToolResult refused(Refusal refusal, std::string thread_id = {});

}  // namespace shim::tools::review
