#include "jobs/text/conditions.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <initializer_list>

#include "base/text.h"
#include "jobs/text/markdown.h"

namespace shim::jobs {
namespace {

constexpr std::array<std::string_view, 11> kUnmetPhrases{
    " not met ",       " not yet met ",   " not fully met ", " not be met ",
    " cannot be met ", " not been met ",  " t met ",         " t be met ",
    " unmet ",         " partially met ", " partly met "};

/// The line's words with a space on either side of each, less those in quotes or inline code.
/// A bare MET or NOT MET in inline code stays. Punctuation that ends a clause becomes the word `|`.
std::string own_words(std::string_view line) {
  std::string words = " ";
  for (std::size_t i = 0; i < line.size(); ++i) {
    const char byte = line[i];
    const auto close = byte == '`' || byte == '"' ? line.find(byte, i + 1) : std::string_view::npos;
    if (close != std::string_view::npos) {
      const auto span = line.substr(i, close + 1 - i);
      if (span == "`MET`" || span == "`NOT MET`") {
        words += cat(words.ends_with(' ') ? "" : " ", span.substr(1, span.size() - 2));
      }
      i = close;
    }
    if (std::isalnum(static_cast<unsigned char>(byte)) != 0) {
      words += byte;
      continue;
    }
    if (!words.ends_with(' ')) words += ' ';
    if (contains(":;,.|(-", {&byte, 1}) && !words.ends_with("| ")) words += "| ";
  }
  return words.ends_with(' ') ? words : words + ' ';
}

bool has_any(std::string_view text, std::initializer_list<std::string_view> phrases) {
  return std::ranges::any_of(phrases, [&](auto phrase) { return contains(text, phrase); });
}

/// The contract asks for a label in capitals. The first one counts, whatever the evidence says,
/// unless a later one is a clause of its own. Gives nothing if `words` has no such label.
std::optional<bool> has_unmet_label(const std::string& words) {
  const auto first = std::min(words.find(" MET "), words.find(" UNMET "));
  if (first == std::string::npos) return std::nullopt;
  const std::string start = lower(words.substr(0, words.find(' ', first + 1) + 1));
  return contains(words + "| ", " | NOT MET | ") ||
         std::ranges::any_of(kUnmetPhrases, [&](auto phrase) { return start.ends_with(phrase); });
}

bool admits_failure(std::string_view line) {
  const std::string words = own_words(line);
  if (const auto unmet = has_unmet_label(words)) return *unmet;
  if (has_any(line, {"\u274c", "\u2717", "\u2718", "- [ ]"})) return true;

  // Otherwise a phrase counts unless the line denies it, or gives "met" as a clause of its own.
  const std::string clauses = cat(" |", lower(words), "| ");
  if (std::ranges::none_of(kUnmetPhrases, [&](auto phrase) { return contains(clauses, phrase); }) &&
      !has_any(clauses, {" not satisfied ", " | failed | ", " | fail | "})) {
    return false;
  }
  if (has_any(clauses, {" no unmet ", " 0 unmet ", " unmet | none ", " not met | none ",
                        " unmet conditions | none ", " none unmet ", " nothing unmet "})) {
    return false;
  }
  const bool several_labels = has_any(clauses, {" | not met | ", " | unmet | "});
  return several_labels || !(has_any(clauses, {" | met | ", " | now met | "}) ||
                             has_any(line, {"\u2705", "\u2713", "\u2714", "- [x]"}));
}

std::optional<std::string> first_line_that(bool (*admits)(std::string_view),
                                           std::string_view text) {
  Fences fences;
  for (const auto line : split(text, '\n')) {
    if (!fences.covers(line) && admits(line)) return std::string(trim(line));
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::string> unmet_condition(std::string_view section) {
  return first_line_that(admits_failure, section);
}

std::optional<std::string> unmet_label(std::string_view message) {
  return first_line_that(
      [](std::string_view line) { return has_unmet_label(own_words(line)).value_or(false); },
      message);
}

}  // namespace shim::jobs
