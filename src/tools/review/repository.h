#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>

#include "os/child.h"

namespace shim::tools::review {

/// Whether `folder` lies in the work tree of a git repository. It runs no program.
bool is_in_repository(const std::filesystem::path& folder);

/// Asks git whether a name is a commit. Codex's reviewer takes any name, and spends a whole review
/// on a misspelt one. Destroying this object abandons the question.
class RevisionCheck {
public:
  /// `done` is called later, and may destroy this object. With no verdict from git, the name
  /// passes.
  RevisionCheck(os::EventLoop& loop, const std::filesystem::path& folder, const std::string& name,
                std::function<void(bool passes)> done);

private:
  std::unique_ptr<os::Child> git_;
  Timer verdict_;
};

}  // namespace shim::tools::review
