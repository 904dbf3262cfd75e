#include "os/files.h"

#include "os/system.h"

namespace shim::os {

namespace fs = std::filesystem;

std::vector<fs::path> list_folder(const fs::path& path) {
  std::vector<fs::path> entries;
  for (const auto& name : list_names(path)) entries.push_back(path / name);
  return entries;
}

bool path_exists(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(path, ignored);
}

Result<fs::path> temporary_folder() {
  std::error_code failure;
  fs::path folder = fs::temp_directory_path(failure);
  if (!failure) folder = fs::canonical(folder, failure);
  if (failure) return Error{"the temporary folder is unusable (see TMPDIR): " + failure.message()};
  return folder;
}

fs::path real_path(const fs::path& path) {
  std::error_code failed;
  auto real = fs::weakly_canonical(path, failed);
  return failed ? path : real;
}

bool is_folder(const fs::path& path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored);
}

std::optional<fs::path> path_inside(const fs::path& folder, const fs::path& path) {
  const fs::path relative = path.lexically_normal().lexically_relative(folder.lexically_normal());
  if (relative.empty() || *relative.begin() == "..") return std::nullopt;
  return relative == "." ? fs::path() : relative;
}

fs::path resolve_path(std::string_view text, const fs::path& base) {
  fs::path path(text);
  if (!path.empty() && *path.begin() == "~") path = home_directory().concat(text.substr(1));
  return normal_path(base, path);
}

}  // namespace shim::os
