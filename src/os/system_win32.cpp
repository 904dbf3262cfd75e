#include "os/handle_win32.h"

// After <windows.h>.
#include <bcrypt.h>
#include <malloc.h>
#include <shellapi.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/hex.hpp>

#include "base/text.h"
#include "os/files.h"
#include "os/system.h"

namespace shim::os {

namespace fs = std::filesystem;

namespace {

constexpr std::array<std::string_view, 3> kProgramExtensions{".exe", ".cmd", ".bat"};

bool has_program_extension(const fs::path& path) {
  return std::ranges::count(kProgramExtensions, lower(path.extension().string())) > 0;
}

}  // namespace

std::vector<std::string> own_arguments(int /*argc*/, char** /*argv*/) {
  // `argv` is in the ANSI code page, which cannot spell most names.
  int count = 0;
  wchar_t** words = ::CommandLineToArgvW(::GetCommandLineW(), &count);
  std::vector<std::string> arguments;
  for (int i = 0; i < count; ++i) arguments.push_back(narrow(words[i]));
  ::LocalFree(words);
  return arguments;
}

std::optional<std::string> env(const std::string& name) {
  const std::wstring key = widen(name);
  std::wstring value(::GetEnvironmentVariableW(key.c_str(), nullptr, 0), L'\0');
  value.resize(
      ::GetEnvironmentVariableW(key.c_str(), value.data(), static_cast<DWORD>(value.size())));
  if (value.empty()) return std::nullopt;
  return narrow(value);
}

std::map<std::string, std::string> environment() {
  std::map<std::string, std::string> all;
  wchar_t* block = ::GetEnvironmentStringsW();
  for (const wchar_t* entry = block; *entry != L'\0'; entry += std::wcslen(entry) + 1) {
    const std::string text = narrow(entry);
    // The names under which cmd.exe keeps each drive's directory start with `=`.
    const auto equals = text.find('=', 1);
    if (equals != std::string::npos) all.emplace(text.substr(0, equals), text.substr(equals + 1));
  }
  ::FreeEnvironmentStringsW(block);
  return all;
}

std::string variable_key(std::string_view name) {
  std::wstring upper = widen(name);
  ::LCMapStringW(LOCALE_INVARIANT, LCMAP_UPPERCASE, upper.data(), static_cast<int>(upper.size()),
                 upper.data(), static_cast<int>(upper.size()));
  return narrow(upper);
}

fs::path home_directory() { return env("USERPROFILE").value_or(""); }

fs::path own_executable() {
  std::wstring path(UNICODE_STRING_MAX_CHARS, L'\0');
  path.resize(::GetModuleFileNameW(nullptr, path.data(), static_cast<DWORD>(path.size())));
  return path;
}

std::int64_t own_pid() { return ::GetCurrentProcessId(); }

bool is_executable(const fs::path& path) {
  std::error_code ignored;
  return has_program_extension(path) && fs::is_regular_file(path, ignored);
}

std::vector<fs::path> find_on_path(std::string_view name, const std::string& search) {
  std::string unquoted = search;
  std::erase(unquoted, '"');
  std::vector<fs::path> found;
  for (const auto folder : split(unquoted, ';')) {
    if (!is_on_network(trim(folder)) && !fs::path(trim(folder)).is_absolute()) continue;
    for (const auto extension : kProgramExtensions) {
      const std::string file = cat(name, has_program_extension(name) ? "" : extension);
      const fs::path path = normal_path(trim(folder), file);
      if (!is_executable(path)) continue;
      found.push_back(path);
      break;
    }
  }
  return found;
}

std::string random_token() {
  std::string bytes(16, '\0');
  if (::BCryptGenRandom(nullptr, reinterpret_cast<PUCHAR>(bytes.data()),
                        static_cast<ULONG>(bytes.size()), BCRYPT_USE_SYSTEM_PREFERRED_RNG) != 0) {
    std::abort();
  }
  return boost::algorithm::hex_lower(bytes);
}

void exit_on_stop_signals() {
  ::SetConsoleCtrlHandler(
      [](DWORD /*event*/) -> BOOL { return ::TerminateProcess(::GetCurrentProcess(), 0); }, TRUE);
}

// Handles have no soft limit.
void raise_file_limit() {}

void lower_priority() { ::SetPriorityClass(::GetCurrentProcess(), BELOW_NORMAL_PRIORITY_CLASS); }

void release_memory() { ::_heapmin(); }

}  // namespace shim::os
