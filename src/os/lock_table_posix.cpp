#include <fcntl.h>

#include <cerrno>

#include "base/text.h"
#include "os/descriptor_posix.h"
#include "os/files.h"
#include "os/lock_table.h"

namespace shim::os {
namespace {

struct flock byte_range(short type, std::int64_t offset) {
  struct flock range {};
  range.l_type = type;
  range.l_whence = SEEK_SET;
  range.l_start = offset;
  range.l_len = 1;
  return range;
}

}  // namespace

struct LockTable::File {
  Descriptor descriptor;
};

Result<LockTable> LockTable::open(const std::filesystem::path& path) {
  if (auto folder = make_private_folder(path.parent_path()); !folder) return folder.error();
  Descriptor file(::open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
  // A file system with no locks must not look like one where all are taken.
  auto probe = byte_range(F_WRLCK, 0);
  if (!file || ::fcntl(file.get(), F_GETLK, &probe) != 0) {
    return system_error(cat("cannot lock ", path.string()));
  }
  return LockTable(std::make_shared<const File>(File{std::move(file)}));
}

LockTable::Lock LockTable::try_lock(std::string_view name) const {
  auto range = byte_range(F_WRLCK, offset_of(name));
  if (::fcntl(file_->descriptor.get(), F_SETLK, &range) != 0) return nullptr;
  range.l_type = F_UNLCK;
  return {file_.get(), [file = file_, range](const void* /*held*/) {
            ::fcntl(file->descriptor.get(), F_SETLK, &range);
          }};
}

bool LockTable::held_elsewhere(std::string_view name) const {
  auto range = byte_range(F_WRLCK, offset_of(name));
  return ::fcntl(file_->descriptor.get(), F_GETLK, &range) == 0 && range.l_type != F_UNLCK;
}

}  // namespace shim::os
