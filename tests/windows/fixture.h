#pragma once

#include "os/child.h"
#include "os/handle_win32.h"
#include "support/checks.h"
#include "support/scratch_folder.h"

namespace shim::test {

/// A program that was built beside the tests.
inline std::filesystem::path test_program(std::string_view name) {
  return os::own_executable().parent_path() / cat(name, ".exe");
}

/// What npm on Windows puts in `bin` for Codex, whose folder is `package` from there.
inline void add_npm_launcher(const std::filesystem::path& bin, std::string_view package) {
  write_file(bin / "codex", "#!/bin/sh\n");
  write_file(bin / "codex.cmd",
             cat("@ECHO off\r\n\"%_prog%\"  \"%dp0%\\", package, "\\bin\\codex.js\" %*\r\n"));
}

/// Sets a variable of this process while it lives.
class Variable {
public:
  Variable(std::string name, std::string_view value) : name_(std::move(name)) { set(value); }
  ~Variable() { set(before_); }

private:
  void set(std::string_view value) const {
    ::SetEnvironmentVariableW(os::widen(name_).c_str(), os::widen(value).c_str());
  }

  std::string name_;
  std::string before_ = os::env(name_).value_or("");
};

/// A process that we did not start ourselves.
class Watched {
public:
  explicit Watched(std::int64_t pid)
      : handle_(::OpenProcess(SYNCHRONIZE | PROCESS_TERMINATE, FALSE, static_cast<DWORD>(pid))) {
    BOOST_REQUIRE(handle_);
  }
  ~Watched() { kill(); }

  void kill() const { ::TerminateProcess(handle_.get(), 1); }
  bool runs() const { return ::WaitForSingleObject(handle_.get(), 0) == WAIT_TIMEOUT; }
  bool ends() const { return ::WaitForSingleObject(handle_.get(), 30'000) == WAIT_OBJECT_0; }

private:
  os::Handle handle_;
};

struct WindowsFixture : ScratchFolder {
  /// No ANSI code page spells all of this.
  const std::filesystem::path awkward = folder / "Zoë 你好 & 🙂";
  os::EventLoop loop;

  WindowsFixture() { must(os::make_private_folder(awkward)); }

  bool eventually(const std::function<bool()>& holds) {
    for (int i = 0; i < 3000 && !holds(); ++i) loop.run_until([] { return false; }, 20ms);
    return holds();
  }
};

}  // namespace shim::test
