#pragma once

#include <filesystem>

#include "os/system.h"

namespace shim::test {

struct ScratchFolder {
  std::filesystem::path folder = std::filesystem::temp_directory_path() / os::random_token();

  ScratchFolder() { std::filesystem::create_directory(folder); }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(folder, ignored);
  }
};

}  // namespace shim::test
