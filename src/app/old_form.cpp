#include "app/old_form.h"

#include "app/options.h"
#include "base/text.h"

namespace shim::app {
namespace {

/// Removes these flags from `line`, and gives the names of those that it had. It gives no values,
/// since a value may be a secret.
Words take_flags(CommandLine& line, const Flags& flags) {
  Words names;
  for (const auto& flag : flags) {
    if (std::erase_if(line.flags, [&](const auto& given) { return given.name == flag.name; }) ==
        0) {
      continue;
    }
    names.push_back(flag.letter.empty() ? cat("--", flag.name)
                                        : cat("-", flag.letter, "/--", flag.name));
  }
  return names;
}

}  // namespace

std::string drop_ignored_flags(CommandLine& line) {
  const Words usable = take_flags(line, default_flags());
  Words ignored = take_flags(line, foreign_flags());
  ignored.insert(ignored.begin(), usable.begin(), usable.end());
  if (ignored.empty()) return {};
  std::string sentence = cat("ignored, as `codex mcp-server` did: ", join(ignored, ", "), ".");
  if (!usable.empty())
    sentence += cat(" Drop the word `", kOldFormWord, "` to apply ", join(usable, ", "), ".");
  return sentence;
}

}  // namespace shim::app
