#include "git/status.h"

#include "base/text.h"
#include "git/listing.h"
#include "git/process.h"
#include "os/files.h"
#include "os/system.h"

namespace shim::git {
namespace {

namespace fs = std::filesystem;

/// The settings that decide whether a file counts as changed. None of them names a program.
constexpr std::string_view kSettings =
    "^core\\.(autocrlf|eol|filemode|symlinks|ignorecase|precomposeunicode|trustctime|checkstat|"
    "attributesfile|sparsecheckout)$";

/// Makes `folder` a git folder with the commit and objects of `repository`, but not its config.
Result<> make_git_dir(const Repository& repository, std::string_view head, const fs::path& folder) {
  const auto common = repository.common_dir();
  const std::pair<fs::path, std::string> files[] = {
      {"HEAD", std::string(head)},
      {"config", head.size() == 64
                     ? "[core]\nrepositoryformatversion=1\n[extensions]\nobjectformat=sha256"
                     : ""},
      {"objects/info/alternates", (common / "objects").generic_string()}};
  for (const auto& [name, line] : files) {
    if (auto written = os::write_private_file(folder / name, line + "\n"); !written) return written;
  }
  std::error_code ignored;
  fs::create_directory(folder / "refs", ignored);
  fs::create_directory(folder / "info", ignored);
  fs::copy_file(common / "info" / "attributes", folder / "info" / "attributes", ignored);
  for (const auto& name : os::list_names(repository.git_dir)) {
    if (name.starts_with("sharedindex."))
      fs::copy_file(repository.git_dir / name, folder / name, ignored);
  }
  return {};
}

/// `git status` runs the filters that the config defines, so here it gets another config.
Result<bool> differs_from_head(Context& context, const Repository& repository,
                               const fs::path& folder) {
  Process untracked(context, {repository,
                              {"ls-files", "-z", "-o", "--exclude-standard", "--directory",
                               "--no-empty-directory"}});
  Process settings(context, {repository, {"config", "-z", "--get-regexp", std::string(kSettings)}});
  const auto head =
      Process(context, {repository, {"rev-parse", "--verify", "--quiet", "HEAD"}}).finish(1);
  const auto others = untracked.finish();
  const auto config = settings.finish(1);
  for (const auto* output : {&head, &others, &config}) {
    if (!*output) return output->error();
  }
  if (!others->empty()) return true;
  const auto made =
      make_git_dir(repository, head->empty() ? "ref: refs/heads/none" : trim(*head), folder);
  if (!made) return made.error();

  Invocation status{.repository = {repository.root, folder},
                    .isolated = true,
                    .index = repository.git_dir / "index"};
  for (std::string_view rest = *config; !rest.empty();) {
    std::string setting(take_until(rest, '\0'));
    if (const auto end = setting.find('\n'); end != std::string::npos) setting[end] = '=';
    status.args.insert(status.args.end(), {"-c", setting});
  }
  // With `dirty`, git starts no `status` inside a submodule, which would read that one's config.
  status.args.insert(status.args.end(), {"status", "--porcelain", "--untracked-files=no",
                                         "--no-renames", "--ignore-submodules=dirty"});
  const auto changes = run(context, std::move(status));
  if (!changes) return changes.error();
  return !changes->empty();
}

}  // namespace

Result<bool> has_uncommitted_changes(Context& context, const Repository& repository,
                                     const fs::path& scratch) {
  const auto differs = [&](const Repository& one) {
    const auto folder = scratch / cat("status-", os::random_token());
    auto answer = differs_from_head(context, one, folder);
    std::error_code ignored;
    fs::remove_all(folder, ignored);
    return answer;
  };
  if (auto outermost = differs(repository); !outermost || *outermost) return outermost;
  const auto listing = list_files(context, repository, Detail::kPaths);
  if (!listing) return listing.error();
  for (const auto& nested : listing->repositories) {
    if (nested.git_dir == repository.git_dir) continue;
    if (auto answer = differs(nested); !answer || *answer) return answer;
  }
  return false;
}

}  // namespace shim::git
