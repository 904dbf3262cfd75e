// Rust unlocks a file twice, and takes ERROR_NOT_LOCKED for success. Wine 8 gives another error,
// which ends Codex as it starts. So a program that loads this library gets Windows's answer.

#include <windows.h>

#include <cstddef>

namespace {

BOOL WINAPI unlock_file(HANDLE file, DWORD low, DWORD high, DWORD size_low, DWORD size_high) {
  if (::UnlockFile(file, low, high, size_low, size_high)) return TRUE;
  if (::GetLastError() == ERROR_LOCK_VIOLATION) ::SetLastError(ERROR_NOT_LOCKED);
  return FALSE;
}

void replace_import(ULONGLONG original, ULONGLONG replacement) {
  auto* image = reinterpret_cast<std::byte*>(::GetModuleHandleW(nullptr));
  const auto* headers = reinterpret_cast<IMAGE_NT_HEADERS*>(
      image + reinterpret_cast<IMAGE_DOS_HEADER*>(image)->e_lfanew);
  const auto& table = headers->OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_IAT];
  auto* imports = reinterpret_cast<ULONGLONG*>(image + table.VirtualAddress);
  DWORD before = 0;
  ::VirtualProtect(imports, table.Size, PAGE_READWRITE, &before);
  for (std::size_t i = 0; i < table.Size / sizeof *imports; ++i) {
    if (imports[i] == original) imports[i] = replacement;
  }
  ::VirtualProtect(imports, table.Size, before, &before);
}

}  // namespace

extern "C" BOOL WINAPI DllMain(HINSTANCE /*library*/, DWORD reason, LPVOID /*reserved*/) {
  if (reason != DLL_PROCESS_ATTACH) return TRUE;
  const auto original = ::GetProcAddress(::GetModuleHandleW(L"kernel32"), "UnlockFile");
  replace_import(reinterpret_cast<ULONGLONG>(original), reinterpret_cast<ULONGLONG>(unlock_file));
  return TRUE;
}
