#include "tools/review/repository.h"

#include "os/files.h"
#include "os/system.h"

namespace shim::tools::review {

namespace fs = std::filesystem;

bool is_in_repository(const fs::path& folder) {
  std::error_code ignored;
  for (fs::path at = fs::canonical(folder, ignored); !at.empty(); at = at.parent_path()) {
    // A linked work tree and a submodule have a file there. An empty folder is no repository.
    if (fs::is_regular_file(at / ".git", ignored) || os::path_exists(at / ".git" / "HEAD")) {
      return true;
    }
    if (!at.has_relative_path()) break;
  }
  return false;
}

RevisionCheck::RevisionCheck(os::EventLoop& loop, const fs::path& folder, const std::string& name,
                             std::function<void(bool)> done) {
  const auto conclude = [this, &loop, done = std::move(done)](bool passes) {
    verdict_ = loop.after(0ms, [done, passes] { done(passes); });
  };
  const auto programs = os::find_on_path("git");
  if (name.starts_with('-') || programs.empty()) {
    conclude(!name.starts_with('-'));
    return;
  }
  // Exit code 1 is "no such commit". Others say that git could not look.
  auto git = os::start_child(
      loop,
      {.program = programs.front(),
       .args = {"rev-parse", "--verify", "--quiet", name + "^{commit}"},
       .directory = folder},
      {.on_output = [](std::string_view /*bytes*/) {},
       .on_error_output = [](std::string_view /*bytes*/) {},
       .on_exit = [conclude](os::ExitStatus status) { conclude(status.code != 1); }});
  if (git) {
    git_ = std::move(*git);
  } else {
    conclude(true);
  }
}

}  // namespace shim::tools::review
