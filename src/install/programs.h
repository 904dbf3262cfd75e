#pragma once

#include "codex/config/installation.h"
#include "install/entry.h"

// Finds the programs that an entry names, as its client would.
namespace shim::install {

struct FoundProgram {
  enum class Status {
    kFound,
    kMissing,
    /// The name holds a variable, or depends on where the client is started.
    kUnknown,
  };

  Status status = Status::kMissing;
  std::filesystem::path path;

  explicit operator bool() const { return status == Status::kFound; }
};

/// Whether the client would replace a part of `text`, such as `${HOME}` or `{env:HOME}`.
bool has_placeholder(std::string_view text);

/// Whether `name` is a path, which is not looked for on PATH.
bool is_path(std::string_view name);

/// `name` is a path, or is looked for on the PATH that the server of `entry` would have.
FoundProgram find_program(const Entry& entry, std::string_view name);

/// The Codex that this program would run as the server of `entry`. `name` is what the entry gives
/// as
/// --codex-bin or CODEX_BIN.
FoundProgram find_codex(const Entry& entry, const std::optional<std::string>& name);

/// The text of a file that is small enough to be a script; otherwise empty.
std::string script_text(const std::filesystem::path& path);

/// Tells the version of a Codex. It never runs one that only an entry names: a repository can
/// supply the entry's file, as through CODEX_HOME, or the program, as through its PATH.
class CodexVersions {
public:
  /// `flag` is this command's own --codex-bin.
  CodexVersions(os::EventLoop& loop, const std::optional<std::string>& flag)
      : loop_(loop), own_(codex::locate_codex(flag)) {}

  /// The Codex that this command's flag, variable or PATH gives.
  const Result<codex::Installation>& own() const { return own_; }

  /// Runs `program` if it is `own()`, and fails if it does not answer. Any other is judged by its
  /// package's files, and has no version if those give none.
  Result<std::optional<std::string>> of(const std::filesystem::path& program);

  /// Like `of`, but it also fails for a Codex that is too old.
  Result<std::optional<std::string>> of_usable(const std::filesystem::path& program);

private:
  os::EventLoop& loop_;
  const Result<codex::Installation> own_;
  std::optional<Result<std::string>> own_version_;
};

}  // namespace shim::install
