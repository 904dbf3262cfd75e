#include "opencode/tasks/refusals.h"

#include <algorithm>
#include <array>

#include "base/scrub.h"
#include "base/text.h"

namespace shim::opencode {
namespace {

constexpr std::size_t kLongestSubject = 300;

struct RefusalKind {
  std::string_view error_part;
  std::string_view explanation;
};

constexpr std::string_view kByRule = "a permission rule in OpenCode's config denies it";
constexpr std::string_view kWithAnother = "OpenCode rejected it along with another request";

/// The first that fits counts, since OpenCode puts its own words around our reasons.
constexpr std::array<RefusalKind, 8> kRefusalKinds{{
    {"The user rejected this.", "the caller answered `reject`"},
    {kDenied, kByRule},
    {"The user has specified a rule", kByRule},
    {"permission.rejected: Permission denied", kByRule},
    {"This line was not run",
     "this server refused it, since OpenCode would not have asked about such a line"},
    {"This could not be put to the user",
     "this server rejected it, since OpenCode could not list the request"},
    {"The user rejected permission", kWithAnother},
    {"permission.rejected", "OpenCode did not get permission for it"},
}};

std::string name_of_call(const ToolCall& call) {
  if (!call.command.empty())
    return cat("The command `", quote_line(call.command, kLongestSubject), "`");
  const std::string tool = cat("The tool call `", quote_line(call.tool, kLongestSubject), "`");
  return call.target.empty() ? tool
                             : cat(tool, " on `", quote_line(call.target, kLongestSubject), "`");
}

}  // namespace

std::vector<std::string> refusals_in(const Message& reply) {
  std::vector<std::string> refusals;
  for (const ToolCall& call : reply.calls) {
    const auto kind = std::ranges::find_if(kRefusalKinds, [&](const RefusalKind& one) {
      return contains(call.error, one.error_part);
    });
    if (kind == kRefusalKinds.end()) continue;
    refusals.push_back(cat(name_of_call(call), " was not run: ", kind->explanation, "."));
  }
  return refusals;
}

}  // namespace shim::opencode
