#include <array>

#include "base/text.h"
#include "os/files.h"
#include "os/handle_win32.h"
#include "os/system.h"

namespace shim::os {
namespace {

/// Windows refuses to replace a file while a reader or a virus scanner has it open, and to open
/// one that is being replaced. Either lasts a moment.
template <class Attempt>
bool retry_while_busy(int milliseconds, Attempt attempt) {
  for (const auto end = ::GetTickCount64() + milliseconds; !attempt(); ::Sleep(2)) {
    const DWORD why = ::GetLastError();
    const bool busy = why == ERROR_SHARING_VIOLATION || why == ERROR_ACCESS_DENIED;
    if (!busy || ::GetTickCount64() > end) return false;
  }
  return true;
}

bool write_new_file(const std::filesystem::path& path, std::string_view content, bool flush) {
  const Handle file =
      open_shared(path.c_str(), GENERIC_WRITE, CREATE_NEW, FILE_ATTRIBUTE_NORMAL, owner_only());
  return file && write_all(file.get(), content) && (!flush || ::FlushFileBuffers(file.get()) != 0);
}

}  // namespace

Result<std::string> read_file(const std::filesystem::path& path, std::size_t offset) {
  const std::string failed = cat("cannot read ", path.string());
  Handle file;
  const bool opened = retry_while_busy(200, [&] {
    file = open_shared(path.c_str(), GENERIC_READ, OPEN_EXISTING);
    return file != nullptr;
  });
  if (!opened) return system_error(failed);
  // A device such as CON would hang us.
  if (::GetFileType(file.get()) != FILE_TYPE_DISK) return Error{failed + ": it is not a file"};
  LARGE_INTEGER start{};
  start.QuadPart = static_cast<LONGLONG>(offset);
  ::SetFilePointerEx(file.get(), start, nullptr, FILE_BEGIN);
  std::string content;
  std::array<char, 16384> chunk;
  for (DWORD size = 0; ::ReadFile(file.get(), chunk.data(), chunk.size(), &size, nullptr);) {
    if (size == 0) return content;
    content.append(chunk.data(), size);
  }
  return system_error(failed);
}

std::vector<std::string> list_names(const std::filesystem::path& path) {
  std::vector<std::string> names;
  std::error_code failure;
  for (std::filesystem::directory_iterator entry(path, failure), end; !failure && entry != end;
       entry.increment(failure)) {
    names.push_back(entry->path().filename().string());
  }
  return names;
}

Result<> make_private_folder(const std::filesystem::path& path) {
  if (path.empty() || is_folder(path)) return {};
  // A drive that does not exist is its own parent.
  if (path.has_relative_path()) {
    if (auto parent = make_private_folder(path.parent_path()); !parent) return parent;
  }
  if (::CreateDirectoryW(path.c_str(), owner_only())) return {};
  const Error failure = system_error(cat("cannot make the folder ", path.string()));
  return is_folder(path) ? Result<>() : failure;
}

Result<> write_private_file(const std::filesystem::path& path, std::string_view content) {
  if (auto folder = make_private_folder(path.parent_path()); !folder) return folder;
  const std::filesystem::path draft = cat(path.string(), ".", random_token().substr(0, 8));
  const auto replace = [&] {
    return ::MoveFileExW(draft.c_str(), path.c_str(), MOVEFILE_REPLACE_EXISTING) != 0;
  };
  if (write_new_file(draft, content, path_exists(path)) && retry_while_busy(2000, replace))
    return {};
  const Error failure = system_error(cat("cannot write ", path.string()));
  ::DeleteFileW(draft.c_str());
  return failure;
}

Result<> append_to_private_file(const std::filesystem::path& path, std::string_view content) {
  const Handle file =
      open_shared(path.c_str(), FILE_APPEND_DATA, OPEN_ALWAYS, FILE_ATTRIBUTE_NORMAL, owner_only());
  if (file && write_all(file.get(), content)) return {};
  return system_error(cat("cannot write ", path.string()));
}

bool is_writable_folder(const std::filesystem::path& path) {
  return is_folder(path) &&
         open_shared(path.c_str(), FILE_ADD_FILE, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS);
}

std::string file_stamp(const std::filesystem::path& path) {
  const Handle handle = open_shared(path.c_str(), 0, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS);
  BY_HANDLE_FILE_INFORMATION file{};
  if (!handle || !::GetFileInformationByHandle(handle.get(), &file)) return {};
  return cat(file.nFileIndexHigh, " ", file.nFileIndexLow, " ", file.nFileSizeLow, " ",
             file.ftLastWriteTime.dwHighDateTime, " ", file.ftLastWriteTime.dwLowDateTime);
}

std::filesystem::path normal_path(const std::filesystem::path& base,
                                  const std::filesystem::path& path) {
  // Joining a network path to `base` would drop a backslash from it.
  const auto joined = (is_on_network(path.string()) ? path : base / path) / ".";
  std::wstring buffer(::GetFullPathNameW(joined.c_str(), 0, nullptr, nullptr), L'\0');
  buffer.resize(::GetFullPathNameW(joined.c_str(), static_cast<DWORD>(buffer.size()), buffer.data(),
                                   nullptr));
  const std::filesystem::path full = buffer;
  return !full.has_filename() && full.has_relative_path() ? full.parent_path() : full;
}

}  // namespace shim::os
