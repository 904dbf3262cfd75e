#include "base/scrub.h"

#include <algorithm>
#include <array>

#include "base/text.h"

namespace shim {
namespace {

constexpr char kEscape = '\x1b';

bool within(char byte, char first, char last) { return byte >= first && byte <= last; }

/// The length of the escape sequence that `text` starts with.
std::size_t sequence_length(std::string_view text) {
  const char kind = text.size() > 1 ? text[1] : '\0';
  if (contains("]PX^_", {&kind, 1})) {
    // A string that runs to a bell or to ESC \. An unfinished one loses only its introducer.
    const auto end = text.find_first_of("\a\x1b\n", 2);
    if (end == std::string_view::npos || text[end] == '\n') return 2;
    return text[end] == '\a' ? end + 1 : end;
  }
  std::size_t length = kind == '[' ? 2 : 1;
  while (length < text.size() && within(text[length], ' ', kind == '[' ? '?' : '/')) ++length;
  return length < text.size() && within(text[length], '0', '~') ? length + 1 : length;
}

bool is_credential(std::string_view word) {
  constexpr std::array kPrefixes{"sk-", "ghp_", "gho_", "github_pat_", "xoxb-", "AKIA", "eyJ"};
  return word.size() >= 12 &&
         std::any_of(kPrefixes.begin(), kPrefixes.end(),
                     [&](const char* start) { return word.starts_with(start); });
}

/// Codex quotes a setting of the wrong type whole, and without its name.
std::string without_quoted_values(std::string_view text) {
  constexpr std::string_view kOpening = "invalid type: string \"";
  std::string out;
  for (auto at = text.find(kOpening); at != std::string_view::npos; at = text.find(kOpening)) {
    std::size_t end = at + kOpening.size();
    out += cat(text.substr(0, end), "***");
    while (end < text.size() && text[end] != '"') end += text[end] == '\\' ? 2 : 1;
    text.remove_prefix(std::min(end, text.size()));
  }
  return out += text;
}

}  // namespace

std::string without_ansi(std::string_view text) {
  std::string out;
  for (auto at = text.find(kEscape); at != std::string_view::npos; at = text.find(kEscape)) {
    out += text.substr(0, at);
    text.remove_prefix(at + sequence_length(text.substr(at)));
  }
  return out += text;
}

bool is_secret_name(std::string_view name) {
  constexpr std::array kEndings{"key", "token",      "secret",        "password", "passwd",
                                "pwd", "credential", "authorization", "cookie"};
  const std::string plain = lower(name);
  return std::any_of(kEndings.begin(), kEndings.end(),
                     [&](const char* ending) { return plain.ends_with(ending); });
}

std::string without_secrets(std::string_view whole) {
  const std::string unquoted = without_quoted_values(whole);
  std::string_view text = unquoted;
  constexpr std::string_view kBetweenWords = " \t\r\n\"'`=:,;&?@(){}[]<>\\";
  std::string out;
  std::string_view previous;
  while (!text.empty()) {
    const auto gap = text.substr(0, text.find_first_not_of(kBetweenWords));
    text.remove_prefix(gap.size());
    const auto word = text.substr(0, text.find_first_of(kBetweenWords));
    text.remove_prefix(word.size());

    const bool scheme = word == "Bearer" || word == "Basic";
    const bool assigned = gap.find_first_of("=:") != std::string_view::npos && !contains(gap, "\n");
    const bool after_flag = previous.starts_with("--") && !word.starts_with("--");
    const bool secret = is_credential(word) || previous == "Bearer" ||
                        (previous == "Basic" && lower(word) != word) ||
                        ((assigned || after_flag) && !scheme && is_secret_name(previous)) ||
                        (gap == ":" && previous.starts_with("//") && text.starts_with("@"));
    out += gap;
    out += secret && !word.empty() ? "***" : word;
    previous = word;
  }
  return out;
}

}  // namespace shim
