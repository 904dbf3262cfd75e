#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "codex/call/request.h"
#include "codex/config/thread_defaults.h"
#include "tools/review/series.h"

// The arguments of the three tools, and the turn that each set asks for.
namespace shim::tools::review {

/// The id of the service tier that Codex shows as "Fast".
inline constexpr std::string_view kFastTier = "priority";

struct TurnArguments {
  std::optional<std::string> model;
  std::optional<std::string> effort;
  Duration timeout = 900s;
};

struct PromptArguments : TurnArguments {
  std::string prompt;
  std::optional<bool> fast;
  std::vector<std::string> images;
  std::optional<json::object> output_schema;
};

struct DirectoryArguments {
  std::filesystem::path cwd;
  bool skip_git_check = false;
};

struct AskArguments : PromptArguments, DirectoryArguments {
  protocol::SandboxMode sandbox = protocol::SandboxMode::kReadOnly;
};

struct FollowupArguments : PromptArguments {
  std::string thread_id;
};

struct ReviewArguments : TurnArguments, DirectoryArguments {
  /// Asks for a further round of an earlier review. Without it, `cwd` is required.
  std::optional<std::string> thread_id;
  std::optional<bool> uncommitted;
  std::optional<std::string> base;
  std::optional<std::string> commit;
  std::optional<std::string> instructions;
};

struct Request {
  codex::TurnRequest turn;
  /// For a review. The turn gets its instructions from this, once the target has been resolved.
  std::optional<Series> series;
};

/// A new thread always names its sandbox and never asks, so no config and no flag can widen it.
Result<Request> request_for(AskArguments args, const codex::ThreadDefaults& defaults);
Result<Request> request_for(ReviewArguments args, const codex::ThreadDefaults& defaults);
Result<Request> request_for(FollowupArguments args, const codex::ThreadDefaults& defaults);

}  // namespace shim::tools::review
