#pragma once

#include <cstdint>
#include <cstdlib>
#include <string_view>

namespace shim::test {

/// Each target defines this.
void fuzz(std::string_view input);

inline void require(bool holds) {
  if (!holds) std::abort();
}

}  // namespace shim::test

// NOLINTNEXTLINE(misc-definitions-in-headers, readability-identifier-naming): libFuzzer's entry
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  shim::test::fuzz({reinterpret_cast<const char*>(data), size});
  return 0;
}
