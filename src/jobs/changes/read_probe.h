#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "codex/sandbox/requirements.h"
#include "git/task.h"
#include "os/child.h"

// An administrator's policy can deny reads by path, so a copy of a denied file would be readable.
// Codex does not report those denials, but its sandbox shows them.
namespace shim::jobs {

/// Finds the files that a policy hides, by trying to open them in Codex's sandbox.
class ReadProbe {
public:
  /// `codex` runs Codex, with no arguments yet. `full_access` says that the job asks for no
  /// sandbox, as people do where none can start.
  ReadProbe(os::Command codex, const codex::Requirements& policy, bool full_access);

  /// Those of `paths`, which are relative to `root`, that cannot be read there, sorted.
  Result<std::vector<std::string>> hidden_among(git::Context& context,
                                                const std::filesystem::path& root,
                                                std::vector<std::string> paths) const;

private:
  os::Command command_;
  bool full_access_;
};

}  // namespace shim::jobs
