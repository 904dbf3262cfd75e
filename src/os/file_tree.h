#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include "base/result.h"

namespace shim::os {

struct FileInfo {
  /// `kOther` is a pipe, a socket, a device or a Windows reparse point.
  enum class Kind { kAbsent, kFile, kLink, kFolder, kOther, kUnreadable };

  Kind kind = Kind::kAbsent;
  unsigned permissions = 0;
  std::int64_t size = 0;
  /// When the content last changed, in nanoseconds since 1970. A program can set this time.
  std::int64_t modified = 0;
  /// When anything about the file last changed. Except on Windows, no program can set this time.
  std::int64_t changed = 0;
  /// The inode number is 0 on Windows.
  std::uint64_t inode = 0;

  bool operator==(const FileInfo&) const = default;
};

/// Reads the files below a folder that others write in, and follows no link on the way to them.
/// Paths are relative, with `/` between their parts. It is quickest when they come in order.
/// It keeps folders open, so make a new one to see folders that have since been replaced.
class FileTree {
public:
  explicit FileTree(const std::filesystem::path& root);
  ~FileTree();

  /// A path that leads through a link or a file is absent.
  FileInfo inspect(std::string_view path);

  /// The bytes of a file, or the target of a link. It fails unless they have the size in `info`.
  Result<std::string> read(std::string_view path, const FileInfo& info);

private:
  struct State;

  std::unique_ptr<State> state_;
};

/// When the file or link was made, in nanoseconds since 1970. A rename keeps that time. It is 0
/// where the file system does not say, and on Windows, which may give a new file an old one's time.
std::int64_t creation_time(const std::filesystem::path& path);

/// Makes a file or a link, with the kind and permissions in `info`. It fails if `path` exists.
Result<> create_file(const std::filesystem::path& path, const FileInfo& info,
                     std::string_view content);

}  // namespace shim::os
