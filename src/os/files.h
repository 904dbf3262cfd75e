#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"

namespace shim::os {

/// The file's content, less its first `offset` bytes.
Result<std::string> read_file(const std::filesystem::path& path, std::size_t offset = 0);

/// Replaces the file in one step, readable by its owner alone, and makes missing folders.
/// A reader sees the old content or the new, whole. New content is flushed to the disk before it
/// replaces old, so that a power cut cannot lose both. A new file does not wait for the disk.
Result<> write_private_file(const std::filesystem::path& path, std::string_view content);

/// Adds to the end of a file that only its owner can read. The folder must exist.
Result<> append_to_private_file(const std::filesystem::path& path, std::string_view content);

/// Makes the folder and its missing parents, open to their owner alone.
Result<> make_private_folder(const std::filesystem::path& path);

/// The paths of the folder's entries; none if it cannot be read.
std::vector<std::filesystem::path> list_folder(const std::filesystem::path& path);

/// The names of the folder's entries. This is faster than `list_folder`.
std::vector<std::string> list_names(const std::filesystem::path& path);

/// Text that changes whenever the file is written or replaced; empty if there is no such file.
std::string file_stamp(const std::filesystem::path& path);

bool path_exists(const std::filesystem::path& path);

/// `path` with its links followed, as far as it exists.
std::filesystem::path real_path(const std::filesystem::path& path);

bool is_folder(const std::filesystem::path& path);

/// Whether we may make files in this folder. It makes none to find out.
bool is_writable_folder(const std::filesystem::path& path);

/// The system's folder for temporary files.
Result<std::filesystem::path> temporary_folder();

/// `path` made absolute from `base`, with no `.` or `..` in it and no separator at its end.
std::filesystem::path normal_path(const std::filesystem::path& base,
                                  const std::filesystem::path& path);

/// `path` relative to `folder`, if it lies in that folder; an empty path if it is the folder
/// itself. Only the names are compared, so pass both through `real_path` where links matter.
std::optional<std::filesystem::path> path_inside(const std::filesystem::path& folder,
                                                 const std::filesystem::path& path);

/// A path as a person writes it, made absolute: `~` is the home directory, and a relative path
/// starts at `base`, or at our working directory if that is empty.
std::filesystem::path resolve_path(std::string_view text, const std::filesystem::path& base = {});

}  // namespace shim::os
