#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <vector>

#include "base/text.h"
#include "os/descriptor_posix.h"
#include "os/file_tree.h"

namespace shim::os {
namespace {

constexpr int kOpenFolder = O_RDONLY | O_DIRECTORY | O_CLOEXEC;

std::int64_t nanoseconds_of(const timespec& time) {
  // Unsigned arithmetic lets a date past the year 2262 wrap round.
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(time.tv_sec) * 1'000'000'000 +
                                   static_cast<std::uint64_t>(time.tv_nsec));
}

FileInfo::Kind kind_of(mode_t mode) {
  if (S_ISREG(mode)) return FileInfo::Kind::kFile;
  if (S_ISLNK(mode)) return FileInfo::Kind::kLink;
  return S_ISDIR(mode) ? FileInfo::Kind::kFolder : FileInfo::Kind::kOther;
}

}  // namespace

struct FileTree::State {
  struct Folder {
    /// The folder's relative path with a `/` at its end; empty for the root.
    std::string path;
    Descriptor descriptor;
  };

  /// The root, and the folders on the way to the last path.
  std::vector<Folder> open;
  int root_failure = 0;
  std::string name;

  /// Opens the folder that holds `path`, and sets `name`. Returns -1 with errno on failure.
  int folder_of(std::string_view path) {
    errno = root_failure;
    if (root_failure != 0) return -1;
    while (!path.starts_with(open.back().path)) open.pop_back();
    for (;;) {
      const std::size_t start = open.back().path.size();
      const std::size_t end = path.find('/', start);
      name = path.substr(start, end - start);
      const int parent = open.back().descriptor.get();
      if (end == std::string_view::npos) return parent;
      const int folder = ::openat(parent, name.c_str(), kOpenFolder | O_NOFOLLOW);
      if (folder < 0) return -1;
      open.push_back({std::string(path.substr(0, end + 1)), Descriptor(folder)});
    }
  }
};

FileTree::FileTree(const std::filesystem::path& root) : state_(std::make_unique<State>()) {
  const int folder = ::open(root.c_str(), kOpenFolder);
  if (folder < 0) state_->root_failure = errno;
  state_->open.push_back({"", Descriptor(folder)});
}

FileTree::~FileTree() = default;

FileInfo FileTree::inspect(std::string_view path) {
  struct stat file {};
  const int folder = state_->folder_of(path);
  if (folder < 0 || ::fstatat(folder, state_->name.c_str(), &file, AT_SYMLINK_NOFOLLOW) != 0) {
    const bool absent = errno == ENOENT || errno == ENOTDIR || errno == ELOOP;
    return {.kind = absent ? FileInfo::Kind::kAbsent : FileInfo::Kind::kUnreadable};
  }
  return {.kind = kind_of(file.st_mode),
          .permissions = S_ISLNK(file.st_mode) ? 0U : file.st_mode & 0777U,
          .size = file.st_size,
#ifdef __APPLE__
          .modified = nanoseconds_of(file.st_mtimespec),
          .changed = nanoseconds_of(file.st_ctimespec),
#else
          .modified = nanoseconds_of(file.st_mtim),
          .changed = nanoseconds_of(file.st_ctim),
#endif
          .inode = file.st_ino};
}

Result<std::string> FileTree::read(std::string_view path, const FileInfo& info) {
  // The spare byte shows whether the file has grown.
  std::string content(static_cast<std::size_t>(info.size) + 1, '\0');
  const int folder = state_->folder_of(path);
  if (folder < 0) return system_error(cat("cannot read ", path));
  const char* name = state_->name.c_str();
  ssize_t size = 0;
  if (info.kind == FileInfo::Kind::kLink) {
    size = ::readlinkat(folder, name, content.data(), content.size());
  } else {
    const Descriptor file(::openat(folder, name, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOFOLLOW));
    if (!file) return system_error(cat("cannot read ", path));
    ssize_t more = 0;
    do {
      more = ::read(file.get(), content.data() + size, content.size() - size);
      size = more < 0 ? more : size + more;
    } while (more > 0 && size < info.size);
  }
  if (size < 0) return system_error(cat("cannot read ", path));
  if (size != info.size) return Error{cat(path, " changed while it was being read")};
  content.pop_back();
  return content;
}

std::int64_t creation_time([[maybe_unused]] const std::filesystem::path& path) {
#if defined(__APPLE__)
  struct stat file {};
  if (::lstat(path.c_str(), &file) == 0) return nanoseconds_of(file.st_birthtimespec);
#elif defined(STATX_BTIME)
  struct statx file {};
  if (::statx(AT_FDCWD, path.c_str(), AT_SYMLINK_NOFOLLOW, STATX_BTIME, &file) == 0 &&
      (file.stx_mask & STATX_BTIME) != 0) {
    return nanoseconds_of({file.stx_btime.tv_sec, file.stx_btime.tv_nsec});
  }
#endif
  return 0;
}

Result<> create_file(const std::filesystem::path& path, const FileInfo& info,
                     std::string_view content) {
  if (info.kind == FileInfo::Kind::kLink) {
    if (::symlink(std::string(content).c_str(), path.c_str()) == 0) return {};
    return system_error(cat("cannot make the link ", path.string()));
  }
  const Descriptor file(::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
  if (!file || !write_all(file.get(), content)) {
    return system_error(cat("cannot write ", path.string()));
  }
  // Some file systems have no permissions, and refuse to set them.
  ::fchmod(file.get(), static_cast<mode_t>(info.permissions));
  return {};
}

}  // namespace shim::os
