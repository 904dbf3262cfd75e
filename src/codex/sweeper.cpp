#include "codex/sweeper.h"

#include <array>
#include <utility>

#include "base/log.h"
#include "base/text.h"
#include "codex/strays.h"
#include "os/streams.h"

namespace shim::codex {

void Sweeper::watch(std::string_view thread_id) {
  if (os::kCanFindOrphans && program_ && threads_.emplace(thread_id).second) announce();
}

void Sweeper::forget(const std::string& thread_id) {
  if (threads_.erase(thread_id) > 0) announce();
}

void Sweeper::announce() {
  if (threads_.empty()) {
    // Were its input closed with a line still on the way, it would sweep by an older list.
    if (child_) std::exchange(child_, nullptr)->kill();
    return;
  }
  if (!child_) {
    auto started = launcher_(program_.value(), {});
    if (!started) return log(started.error().message);
    child_ = std::move(*started);
  }
  child_->send(join(threads_, " ") + "\n");
}

void sweep_at_end_of_input() {
  std::string input;
  std::set<std::string> threads;
  std::array<char, 4096> chunk{};
  while (const auto size = os::read_input(chunk.data(), chunk.size())) {
    input.append(chunk.data(), size);
    for (auto end = input.find('\n'); end != std::string::npos; end = input.find('\n')) {
      const auto ids = split(std::string_view(input).substr(0, end), ' ');
      threads = std::set<std::string>(ids.begin(), ids.end());
      input.erase(0, end + 1);
    }
  }
  if (!threads.empty()) os::kill_marked_anywhere(kThreadVariable, threads);
}

}  // namespace shim::codex
