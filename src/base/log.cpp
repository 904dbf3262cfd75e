#include "base/log.h"

#include <atomic>
#include <cstdio>

#include "base/version.h"

namespace shim {
namespace {

std::atomic<void (*)(std::string)> log_sink{nullptr};

}  // namespace

void log_line(std::string_view line) {
  std::string text = cat(kProgramName, ": ", line, "\n");
  if (auto* sink = log_sink.load()) {
    sink(std::move(text));
  } else {
    std::fwrite(text.data(), 1, text.size(), stderr);
  }
}

void set_log_sink(void (*sink)(std::string line)) { log_sink = sink; }

}  // namespace shim
