// The child of the Windows tests, which have no shell to script. Its first argument is its part.

#include <windows.h>

#include <array>

#include "base/json.h"
#include "base/text.h"
#include "os/child.h"
#include "os/files.h"
#include "os/lock_table.h"
#include "os/streams.h"
#include "os/system.h"

namespace shim {
namespace {

using Words = std::vector<std::string>;

void say(std::string_view text) { os::write_stream(os::Stream::kOutput, text); }

void copy_input() {
  std::array<char, 4096> buffer{};
  while (const auto size = os::read_input(buffer.data(), buffer.size())) say({buffer.data(), size});
}

void report(const Words& words) {
  say(to_json(json::object{{"args", json::array(words.begin(), words.end())},
                           {"greeting", os::env("GREETING").value_or("")},
                           {"directory", std::filesystem::current_path().string()}}));
}

/// As any program would, with no job of its own.
DWORD start_plain_sleeper() {
  std::wstring line = L"puppet sleep";
  STARTUPINFOW startup{.cb = sizeof startup};
  PROCESS_INFORMATION started{};
  ::CreateProcessW(os::own_executable().c_str(), line.data(), nullptr, nullptr, TRUE, 0, nullptr,
                   nullptr, &startup, &started);
  return started.dwProcessId;
}

/// Starts a child that starts a sleeper, as we start a Codex that starts a command.
void supervise() {
  os::EventLoop loop;
  const auto child = os::start_child(loop, {.program = os::own_executable(), .args = {"parent"}},
                                     {.on_output = say});
  loop.run_until([] { return false; }, 120s);
}

/// A Codex that starts a command, and then answers nothing and ignores the end of its input.
void freeze() {
  const std::string pid = cat(start_plain_sleeper(), "\n");
  os::write_stream(os::Stream::kError, pid);
  if (const auto file = os::env("PUPPET_PID_FILE")) os::write_private_file(*file, pid);
  ::Sleep(120'000);
}

void hold_lock(const Words& words) {
  const auto lock = os::LockTable::open(words.at(0))->try_lock(words.at(1));
  say(lock ? "held\n" : "taken\n");
  copy_input();
}

int play(const std::string& part, const Words& words) {
  if (part == "report") report(words);
  if (part == "sleep") ::Sleep(120'000);
  if (part == "supervise") supervise();
  if (part == "app-server") freeze();
  if (part == "lock") hold_lock(words);
  if (part == "parent") say(cat(start_plain_sleeper(), "\n"));
  if (part == "copy" || part == "parent") copy_input();
  if (part == "become") os::become({.program = os::own_executable(), .args = words});
  return part == "copy" ? 3 : 0;
}

}  // namespace
}  // namespace shim

int main(int argc, char** argv) {
  const auto words = shim::os::own_arguments(argc, argv);
  return shim::play(words.at(1), {words.begin() + 2, words.end()});
}
