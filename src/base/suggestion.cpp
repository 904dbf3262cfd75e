#include "base/suggestion.h"

#include <algorithm>
#include <string>

#include "base/text.h"

namespace shim {
namespace {

std::string bare_name(std::string_view name) {
  std::string bare = lower(trim(name));
  std::erase_if(bare, [](char letter) { return letter == '-' || letter == '_'; });
  return bare;
}

/// Whether at most `edits` added, dropped, changed or swapped letters make one text the other.
bool is_within(std::string_view from, std::string_view to, std::size_t edits) {
  while (!from.empty() && !to.empty() && from.front() == to.front()) {
    from.remove_prefix(1);
    to.remove_prefix(1);
  }
  if (from.empty() || to.empty()) return from.size() + to.size() <= edits;
  if (edits == 0) return false;
  const bool swapped = from.size() > 1 && to.size() > 1 && from[0] == to[1] && from[1] == to[0];
  return is_within(from.substr(1), to, edits - 1) || is_within(from, to.substr(1), edits - 1) ||
         is_within(from.substr(1), to.substr(1), edits - 1) ||
         (swapped && is_within(from.substr(2), to.substr(2), edits - 1));
}

}  // namespace

bool is_same_name(std::string_view first, std::string_view second) {
  return bare_name(first) == bare_name(second);
}

std::optional<std::string_view> misspelt_name(std::string_view word,
                                              const std::vector<std::string_view>& candidates) {
  const std::string typed = bare_name(word);
  // One letter makes another word of a short one, as with `mode` and `model`.
  const std::size_t most_edits = std::min<std::size_t>(typed.size() / 5, 2);
  for (std::size_t edits = 0; edits <= most_edits; ++edits) {
    const auto is_close = [&](std::string_view name) {
      return is_within(typed, bare_name(name), edits);
    };
    const auto close = std::ranges::count_if(candidates, is_close);
    if (close == 1) return *std::ranges::find_if(candidates, is_close);
    if (close > 1) break;
  }
  return std::nullopt;
}

}  // namespace shim
