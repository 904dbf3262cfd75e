#pragma once

#include <string_view>

#include "base/text.h"

namespace shim {

void log_line(std::string_view line);

/// Writes one line to stderr. Never pass it a prompt, a config value or an environment value.
template <class... Pieces>
void log(const Pieces&... pieces) {
  log_line(cat(pieces...));
}

/// Sends log lines, with their line ends, to `sink` from now on; null restores stderr.
void set_log_sink(void (*sink)(std::string line));

}  // namespace shim
