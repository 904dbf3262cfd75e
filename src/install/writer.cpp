#include "install/writer.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "git/repository.h"
#include "install/claude_command.h"
#include "os/files.h"
#include "os/system.h"

namespace shim::install {
namespace {

namespace fs = std::filesystem;

/// The file's new text. It is read afresh, since the client may have written to it meanwhile.
Result<std::string> changed_text(const Change& change) {
  const Place& place = change.old.place;
  const auto text = read_config_text(place.file);
  if (!text) return text.error();
  return with_entry(place.client->syntax, *text, place.keys(), change.members);
}

/// A link is followed, so that a file kept among the user's dotfiles stays there.
Result<> replace_file(const fs::path& path, std::string_view text) {
  const fs::path real = os::real_path(path);
  std::error_code ignored;
  const auto before = fs::status(real, ignored);
  if (auto written = os::write_private_file(real, text); !written) return written;
  if (fs::exists(before)) fs::permissions(real, before.permissions(), ignored);
  return {};
}

Result<> check_replaceable(const fs::path& path) {
  const fs::path real = os::real_path(path);
  std::error_code ignored;
  const auto status = fs::symlink_status(real, ignored);
  if (!fs::exists(status)) return {};
  if (fs::is_symlink(status)) return Error{"the file is a link that leads nowhere"};
  if ((status.permissions() & fs::perms::owner_write) == fs::perms::none ||
      !os::is_writable_folder(real.parent_path())) {
    return Error{"the file is read-only"};
  }
  if (fs::hard_link_count(real, ignored) > 1) {
    return Error{"the file has other names (hard links), which would keep the old text"};
  }
  return {};
}

/// Whether `claude mcp` would make this change and no other.
bool suits_claude_command(const Change& change) {
  const Place& place = change.old.place;
  if (!place.client->is_claude_code) return false;
  // For a linked folder, a subfolder or a worktree, it changes another project's entries.
  if (place.scope == Place::Scope::kLocal &&
      (os::real_path(place.folder) != place.folder ||
       (git::find_repository(place.folder) && !os::is_folder(place.folder / ".git")))) {
    return false;
  }
  // It drops the members that it does not know, such as `cwd` and `disabled`.
  constexpr std::array<std::string_view, 5> kKept{"type", "command", "args", "env", "timeout"};
  return !change.members || std::ranges::all_of(*change.members, [&](const auto& member) {
    return std::ranges::count(kKept, std::string_view(member.key())) > 0;
  });
}

}  // namespace

Result<> check_change(const Change& change) {
  const Place& place = change.old.place;
  if (const auto text = changed_text(change); !text) return text.error();
  if (place.client->is_claude_code && !os::path_exists(place.file) && !find_claude()) {
    return Error{"`claude` was not found on PATH. For another client, pass --client"};
  }
  std::error_code ignored;
  // Claude Code refuses this too, since a repository's link may lead to any file.
  if (place.client->is_claude_code && place.is_shared() && fs::is_symlink(place.file, ignored)) {
    return Error{"the file is a link, which Claude Code does not write through"};
  }
  return check_replaceable(place.file);
}

Result<fs::path> back_up(const Place& place) {
  if (!os::path_exists(place.file)) return fs::path();
  const auto text = read_config_text(place.file);
  if (!text) return text.error();
  // Beside a project's file, a copy could be committed with its secrets.
  auto copy = codex::state_folder(codex::main_home()) / "backups" /
              cat(place.client->name, "-", os::random_token().substr(0, 8),
                  place.file.extension().string());
  if (const auto written = os::write_private_file(copy, *text); !written) return written.error();
  return copy;
}

Result<> make_change(os::EventLoop& loop, const Change& change) {
  const Place& place = change.old.place;
  if (read_entry(place).value_or(json::object()) != change.old.members) {
    return Error{"the entry has changed since it was shown. Run the command again."};
  }
  if (const auto claude = suits_claude_command(change) ? find_claude() : std::nullopt) {
    return change_with_claude(loop, *claude, change);
  }
  const auto text = changed_text(change);
  return text ? replace_file(place.file, *text) : text.error();
}

}  // namespace shim::install
