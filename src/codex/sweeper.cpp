#include "codex/sweeper.h"

#include <array>
#include <utility>

#include "base/log.h"
#include "base/text.h"
#include "codex/strays.h"
#include "os/streams.h"
#include "rpc/peer.h"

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
  std::set<std::string> threads;
  rpc::Framer lines(rpc::kUnlimited, {.on_line = [&](std::string_view line) {
                      const auto ids = split(line, ' ');
                      threads = std::set<std::string>(ids.begin(), ids.end());
                    }});
  std::array<char, 4096> chunk{};
  while (const auto size = os::read_input(chunk.data(), chunk.size()))
    lines.feed({chunk.data(), size});
  // An older process is another program's.
  if (!threads.empty()) os::kill_marked_anywhere(kThreadVariable, threads, os::Age::kNoOlderThanUs);
}

}  // namespace shim::codex
