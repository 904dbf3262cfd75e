#pragma once

#include <windows.h>

#include <memory>
#include <string>
#include <string_view>

#include "base/result.h"

namespace shim::os {

struct HandleCloser {
  void operator()(HANDLE handle) const { ::CloseHandle(handle); }
};

using Handle = std::unique_ptr<void, HandleCloser>;

/// Takes ownership of a handle. Both of Windows's failure values become null.
inline Handle own(HANDLE handle) {
  return Handle(handle == INVALID_HANDLE_VALUE ? nullptr : handle);
}

/// Opens a file without keeping others from reading, writing or replacing it.
Handle open_shared(const wchar_t* path, DWORD access, DWORD disposition,
                   DWORD flags = FILE_ATTRIBUTE_NORMAL, SECURITY_ATTRIBUTES* security = nullptr);

/// The attributes of an object that only this user and the system may open.
SECURITY_ATTRIBUTES* owner_only();

bool write_all(HANDLE handle, std::string_view bytes);

/// Whether `path` starts with \\server, which libstdc++ does not know to be absolute.
inline bool is_on_network(std::string_view path) {
  return path.starts_with("\\\\") || path.starts_with("//");
}

/// These convert between UTF-8 and UTF-16. What is not valid becomes U+FFFD.
std::wstring widen(std::string_view text);
std::string narrow(std::wstring_view text);

/// An error that says `what`, and then the reason that GetLastError gives.
Error system_error(std::string_view what);

}  // namespace shim::os
