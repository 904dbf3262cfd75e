#include "jobs/text/handoff.h"

#include <algorithm>
#include <vector>

#include "base/text.h"
#include "jobs/text/markdown.h"

namespace shim::jobs {
namespace {

struct HeadingLine {
  std::size_t line;
  Heading heading;
};

using Lines = std::vector<std::string_view>;

std::vector<HeadingLine> heading_lines(const Lines& lines) {
  std::vector<HeadingLine> found;
  Fences fences;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (fences.covers(lines[i])) continue;
    auto heading = read_heading(lines[i]);
    if (!heading) continue;
    if (heading->key == "fileschanged") heading->key = "changedfiles";
    found.push_back({i, std::move(*heading)});
  }
  return found;
}

using Chosen = std::array<const HeadingLine*, kSectionTitles.size()>;

/// The most heading-like of the lines that bear the title, since a section may mention another.
/// Failing those, a marked heading may add words, as in "Validation results".
const HeadingLine* heading_for(std::string_view title, const std::vector<HeadingLine>& candidates) {
  const std::string key = read_heading(title)->key;
  const auto mismatch = [&](const Heading& one) { return std::pair(one.key != key, one.rank); };
  const HeadingLine* best = nullptr;
  for (const auto& mark : candidates) {
    const Heading& one = mark.heading;
    if (one.key != key && !(one.rank <= Heading::kBold && one.key.starts_with(key))) continue;
    if (best == nullptr || mismatch(one) < mismatch(best->heading)) best = &mark;
  }
  return best;
}

Chosen headings_among(const std::vector<HeadingLine>& candidates) {
  Chosen chosen{};
  std::ranges::transform(kSectionTitles, chosen.begin(),
                         [&](auto title) { return heading_for(title, candidates); });
  return chosen;
}

/// The rank at which all four titles stand, if there is one: those are the report itself.
std::optional<int> rank_of_whole_report(const std::vector<HeadingLine>& candidates) {
  for (int rank = 1; rank <= Heading::kBoldBullet; ++rank) {
    auto peers = candidates;
    std::erase_if(peers, [&](const HeadingLine& mark) { return mark.heading.rank != rank; });
    if (std::ranges::count(headings_among(peers), nullptr) == 0) return rank;
  }
  return std::nullopt;
}

bool is_rule(std::string_view line) {
  line = trim(line);
  return line.size() >= 3 && line.find_first_not_of("-=") == std::string_view::npos;
}

std::string body_of(const HeadingLine& mark, std::size_t end, const Lines& lines) {
  std::size_t start = mark.line + 1;
  if (start < end && is_rule(lines[start])) ++start;
  while (end > start && (trim(lines[end - 1]).empty() || is_rule(lines[end - 1]))) --end;
  std::string body(mark.heading.rest);
  for (std::size_t i = start; i < end; ++i) {
    body += '\n';
    body += lines[i].substr(0, lines[i].size() - (lines[i].ends_with('\r') ? 1 : 0));
  }
  return std::string(trim(body));
}

}  // namespace

Handoff read_handoff(std::string_view message) {
  const Lines lines = split(message, '\n');
  auto candidates = heading_lines(lines);
  if (const auto rank = rank_of_whole_report(candidates)) {
    // Headings of other ranks, such as a `# comment` outside a fence, are text of the report.
    std::erase_if(candidates, [&](const HeadingLine& mark) { return mark.heading.rank != *rank; });
  }
  const Chosen chosen = headings_among(candidates);

  Handoff handoff;
  for (std::size_t i = 0; i < chosen.size(); ++i) {
    const HeadingLine* own = chosen.at(i);
    if (own == nullptr) continue;
    const int rank = own->heading.rank;
    const auto next = std::ranges::find_if(candidates, [&](const HeadingLine& mark) {
      const bool as_high = rank <= Heading::kDeepestLevel && mark.heading.rank <= rank;
      return mark.line > own->line && (as_high || std::ranges::count(chosen, &mark) > 0);
    });
    handoff.at(i) = body_of(*own, next == candidates.end() ? lines.size() : next->line, lines);
  }
  return handoff;
}

}  // namespace shim::jobs
