#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "base/codec.h"
#include "git/task.h"
#include "mcp/tool_result.h"

namespace shim::tools::review {

/// What a review looks at. A call gives `kind` and `name`, and `resolve` adds the commits.
struct Target {
  /// `kDefault` becomes `kUncommitted` or `kBase`. With `kInstructions`, the focus says it all.
  enum class Kind { kDefault, kUncommitted, kBase, kCommit, kInstructions };

  Kind kind = Kind::kDefault;
  /// The branch of a `kBase` or the commit of a `kCommit`, as the caller spelt it.
  std::string name;
  /// The commit that `name` stands for.
  std::optional<std::string> commit;
  /// The working tree is compared with this commit, where that is not simply `head`.
  std::optional<std::string> merge_base;
  /// The commit that is checked out.
  std::optional<std::string> head;
};

bool decode(const json::value& value, Target& out, const Path& path);
void encode(const Target& target, json::value& out);

/// The error code for a repository that git could not read.
inline constexpr std::string_view kGitFailed = "git_failed";

/// Why a call ends before it reaches Codex.
struct Refusal {
  std::string message;
  std::string_view code = mcp::kBadArguments;
};

using Resolved = Result<Target, Refusal>;

/// Finds the commits of `target` in the repository that holds `cwd`, and fails if there is nothing
/// to review. A target from an earlier round is followed to where it now stands.
/// `scratch` is as for `git::has_uncommitted_changes`.
Resolved resolve(git::Context& context, const std::filesystem::path& cwd, Target target,
                 const std::filesystem::path& scratch);

}  // namespace shim::tools::review
