#include "tools/common/wording.h"

#include "os/files.h"

namespace shim::tools {

std::string path_within(const std::filesystem::path& folder, const std::filesystem::path& path) {
  const auto relative = os::path_inside(folder, path);
  if (!relative) return path.string();
  return relative->empty() ? "." : relative->string();
}

}  // namespace shim::tools
