#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Facts about this process and its surroundings.
namespace shim::os {

/// What `main` was given, as UTF-8.
std::vector<std::string> own_arguments(int argc, char** argv);

/// An empty variable counts as unset.
std::optional<std::string> env(const std::string& name);

std::map<std::string, std::string> environment();

/// The same for all spellings of one variable's name: Windows ignores their case.
std::string variable_key(std::string_view name);

std::filesystem::path home_directory();

std::filesystem::path own_executable();

std::int64_t own_pid();

/// Every program called `name` on `search`, in its order. Empty and relative entries are skipped:
/// they lead into the working directory, which is a project that anyone may have written.
std::vector<std::filesystem::path> find_on_path(
    std::string_view name, const std::string& search = env("PATH").value_or(""));

bool is_executable(const std::filesystem::path& path);

/// 128 bits from the system's secure generator, in hexadecimal.
std::string random_token();

/// Makes SIGINT, SIGTERM and SIGHUP end the process at once. Children stop by themselves when
/// their input closes, and locks go with the process.
void exit_on_stop_signals();

/// Lets this process, and those that it starts, open as many files as the system allows.
void raise_file_limit();

/// Makes this process, and those that it starts, yield to all other work.
void lower_priority();

/// Hands freed memory back to the system.
void release_memory();

}  // namespace shim::os
