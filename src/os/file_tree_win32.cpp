#include "base/text.h"
#include "os/file_tree.h"
#include "os/files.h"
#include "os/handle_win32.h"

namespace shim::os {
namespace {

std::int64_t joined_halves(DWORD high, DWORD low) {
  return static_cast<std::int64_t>((std::uint64_t{high} << 32U) | low);
}

FileInfo info_of(const std::filesystem::path& path) {
  WIN32_FILE_ATTRIBUTE_DATA file{};
  if (!::GetFileAttributesExW(path.c_str(), GetFileExInfoStandard, &file)) {
    const DWORD why = ::GetLastError();
    const bool absent = why == ERROR_FILE_NOT_FOUND || why == ERROR_PATH_NOT_FOUND;
    return {.kind = absent ? FileInfo::Kind::kAbsent : FileInfo::Kind::kUnreadable};
  }
  const auto has = [&](DWORD attribute) { return (file.dwFileAttributes & attribute) != 0; };
  constexpr std::int64_t kTicksBefore1970 = 116'444'736'000'000'000;
  const auto& written = file.ftLastWriteTime;
  const auto time =
      (joined_halves(written.dwHighDateTime, written.dwLowDateTime) - kTicksBefore1970) * 100;
  return {.kind = has(FILE_ATTRIBUTE_REPARSE_POINT) ? FileInfo::Kind::kOther
                  : has(FILE_ATTRIBUTE_DIRECTORY)   ? FileInfo::Kind::kFolder
                                                    : FileInfo::Kind::kFile,
          .permissions = has(FILE_ATTRIBUTE_READONLY) ? 0444U : 0644U,
          .size = joined_halves(file.nFileSizeHigh, file.nFileSizeLow),
          .modified = time,
          .changed = time};
}

}  // namespace

struct FileTree::State {
  std::filesystem::path root;
  /// The last folder that was found to have no link on the way to it, with a `/` at its end.
  std::string checked;
};

FileTree::FileTree(const std::filesystem::path& root)
    : state_(std::make_unique<State>(State{root})) {}

FileTree::~FileTree() = default;

FileInfo FileTree::inspect(std::string_view path) {
  for (auto end = path.find('/'); end != std::string_view::npos; end = path.find('/', end + 1)) {
    if (state_->checked.starts_with(path.substr(0, end + 1))) continue;
    const auto kind = info_of(state_->root / path.substr(0, end)).kind;
    if (kind == FileInfo::Kind::kUnreadable) return {.kind = kind};
    if (kind != FileInfo::Kind::kFolder) return {};
    state_->checked = path.substr(0, end + 1);
  }
  return info_of(state_->root / path);
}

Result<std::string> FileTree::read(std::string_view path, const FileInfo& info) {
  if (inspect(path) == info) {
    auto content = read_file(state_->root / path);
    if (!content || static_cast<std::int64_t>(content->size()) == info.size) return content;
  }
  return Error{cat(path, " changed while it was being read")};
}

std::int64_t creation_time(const std::filesystem::path& /*path*/) { return 0; }

Result<> create_file(const std::filesystem::path& path, const FileInfo& info,
                     std::string_view content) {
  if (info.kind == FileInfo::Kind::kLink) {
    return Error{cat("cannot make the link ", path.string(), " on Windows")};
  }
  const DWORD flags =
      (info.permissions & 0200U) == 0 ? FILE_ATTRIBUTE_READONLY : FILE_ATTRIBUTE_NORMAL;
  const Handle file = open_shared(path.c_str(), GENERIC_WRITE, CREATE_NEW, flags);
  if (file && write_all(file.get(), content)) return {};
  return system_error(cat("cannot write ", path.string()));
}

}  // namespace shim::os
