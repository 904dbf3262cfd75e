#include "jobs/changes/read_probe.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "base/scrub.h"
#include "base/text.h"
#include "os/file_tree.h"

namespace shim::jobs {

ReadProbe::ReadProbe(os::Command codex, const codex::Requirements& policy, bool full_access)
    : command_(std::move(codex)), full_access_(full_access) {
  std::string profile = ":read-only";
  if (policy.lists_profiles() && !policy.allows_profile(profile))
    profile = policy.fallback_profile();
  command_.args = {
      "sandbox", "--include-managed-config", "--permission-profile", profile, "--", "/bin/sh",
      "-s"};
}

Result<std::vector<std::string>> ReadProbe::hidden_among(git::Context& context,
                                                         const std::filesystem::path& root,
                                                         std::vector<std::string> paths) const {
  std::ranges::sort(paths);
  paths.erase(std::unique(paths.begin(), paths.end()), paths.end());
  // A link is copied as a link, which shows nothing of its target.
  os::FileTree tree(root);
  std::erase_if(paths, [&](const std::string& path) {
    return tree.inspect(path).kind != os::FileInfo::Kind::kFile;
  });
  // The script prints a letter for each file. It runs no program, since the model may have put one
  // on PATH.
  std::string script = "exec 2>/dev/null\ntry() { true <\"./$1\" && echo y || echo n; }\n";
  for (const auto& path : paths) script += cat("try ", shell_word(path), "\n");

  os::Command command = command_;
  command.directory = root;
  std::string answers;
  std::string errors;
  std::optional<os::ExitStatus> status;
  const auto child = os::start_child(context.loop(), command,
                                     {[&](std::string_view bytes) { answers += bytes; },
                                      [&](std::string_view bytes) { errors += bytes; },
                                      [&](os::ExitStatus end) { status = end; }});
  if (!child) return child.error();
  (*child)->send(std::move(script));
  (*child)->close_input();
  if (!context.wait([&] { return status.has_value(); })) {
    (*child)->kill();
    return context.stop_reason();
  }

  std::vector<std::string> hidden;
  // A policy that hides files allows no full access, and so needs a sandbox that starts.
  if (answers.empty() && full_access_) return hidden;
  if (answers.size() != 2 * paths.size()) {
    return Error{
        cat("Codex's sandbox could not show which files your administrator's policy hides: ",
            quote_line(errors, 500))};
  }
  for (std::size_t i = 0; i < paths.size(); ++i) {
    if (answers[2 * i] != 'y') hidden.push_back(std::move(paths[i]));
  }
  return hidden;
}

}  // namespace shim::jobs
