#include "base/utf8.h"

#include <algorithm>
#include <boost/nowide/utf/utf.hpp>

namespace shim::utf8 {
namespace {

using Traits = boost::nowide::utf::utf_traits<char>;

std::size_t valid_prefix(std::string_view text) {
  const char* at = text.data();
  const char* const end = at + text.size();
  while (at != end) {
    const char* const start = at;
    if (!boost::nowide::utf::is_valid_codepoint(Traits::decode(at, end))) {
      return static_cast<std::size_t>(start - text.data());
    }
  }
  return text.size();
}

}  // namespace

bool is_valid(std::string_view text) { return valid_prefix(text) == text.size(); }

std::string repair(std::string text) {
  if (is_valid(text)) return text;
  std::string out;
  for (std::string_view rest = text; !rest.empty();) {
    const std::size_t valid = valid_prefix(rest);
    out += rest.substr(0, valid);
    if (valid == rest.size()) break;
    // Skipping one byte only keeps a quote that follows a cut sequence.
    out += kReplacement;
    rest.remove_prefix(valid + 1);
  }
  return out;
}

std::size_t length(std::string_view text) {
  return static_cast<std::size_t>(std::count_if(text.begin(), text.end(), Traits::is_lead));
}

std::string_view head(std::string_view text, std::size_t bytes) {
  if (text.size() <= bytes) return text;
  while (bytes > 0 && Traits::is_trail(text[bytes])) --bytes;
  return text.substr(0, bytes);
}

std::string excerpt(std::string_view text, std::size_t bytes) {
  std::string out(head(text, bytes));
  if (out.size() < text.size()) out += "…";
  return out;
}

}  // namespace shim::utf8
