#include <sys/random.h>
#include <sys/resource.h>
#include <unistd.h>

#include <boost/algorithm/hex.hpp>
#include <csignal>
#include <cstdlib>

#ifdef __APPLE__
#include <mach-o/dyld.h>

#include <array>
#endif
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "base/text.h"
#include "os/system.h"

extern char** environ;  // NOLINT(readability-redundant-declaration): macOS does not declare it

namespace shim::os {

namespace fs = std::filesystem;

std::vector<std::string> own_arguments(int argc, char** argv) { return {argv, argv + argc}; }

std::optional<std::string> env(const std::string& name) {
  const char* value = std::getenv(name.c_str());
  if (value == nullptr || *value == '\0') return std::nullopt;
  return value;
}

std::map<std::string, std::string> environment() {
  std::map<std::string, std::string> all;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    const auto equals = text.find('=');
    if (equals != std::string_view::npos)
      all.emplace(text.substr(0, equals), text.substr(equals + 1));
  }
  return all;
}

std::string variable_key(std::string_view name) { return std::string(name); }

fs::path home_directory() { return env("HOME").value_or(""); }

fs::path own_executable() {
  std::error_code ignored;
#ifdef __APPLE__
  std::array<char, 4096> path{};
  std::uint32_t size = path.size();
  _NSGetExecutablePath(path.data(), &size);
  return fs::canonical(path.data(), ignored);
#else
  // After an upgrade, the link names the new file's path with this mark behind it.
  constexpr std::string_view kReplaced = " (deleted)";
  std::string path = fs::read_symlink("/proc/self/exe", ignored);
  if (path.ends_with(kReplaced)) path.resize(path.size() - kReplaced.size());
  return path;
#endif
}

std::int64_t own_pid() { return ::getpid(); }

bool is_executable(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored) && ::access(path.c_str(), X_OK) == 0;
}

std::vector<fs::path> find_on_path(std::string_view name, const std::string& search) {
  std::vector<fs::path> found;
  for (const auto folder : split(search, ':')) {
    const fs::path path = fs::path(folder) / name;
    if (path.is_absolute() && is_executable(path)) found.push_back(path);
  }
  return found;
}

std::string random_token() {
  std::string bytes(16, '\0');
  if (::getentropy(bytes.data(), bytes.size()) != 0) std::abort();
  return boost::algorithm::hex_lower(bytes);
}

void exit_on_stop_signals() {
  for (const int stop : {SIGINT, SIGTERM, SIGHUP}) std::signal(stop, [](int) { ::_exit(0); });
}

void raise_file_limit() {
  constexpr rlim_t kPlenty = rlim_t{1} << 20U;
  rlimit limit{};
  if (::getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  // macOS has a ceiling below its hard limit.
  const rlim_t before = limit.rlim_cur;
  limit.rlim_cur = std::min(limit.rlim_max, kPlenty);
  while (limit.rlim_cur > before && ::setrlimit(RLIMIT_NOFILE, &limit) != 0) limit.rlim_cur /= 2;
}

void lower_priority() { ::setpriority(PRIO_PROCESS, 0, 10); }

void release_memory() {
#ifdef __GLIBC__
  ::malloc_trim(0);
#endif
}

}  // namespace shim::os
