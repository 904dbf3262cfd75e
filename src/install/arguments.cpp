#include "install/arguments.h"

#include <algorithm>

#include "base/text.h"

namespace shim::install {
namespace {

/// Two arguments with the same identity set the same thing.
std::string identity_of(const Argument& argument) {
  if (argument.name != "config") return argument.name;
  return cat("config ", trim(argument.value.substr(0, argument.value.find('='))));
}

/// Keeps the word `mcp-server` only where it has flags to ignore, and says what it did.
std::string keep_or_drop_ignored_flags(Arguments& old, bool codex_flags_must_apply) {
  const auto word = std::ranges::find(old, "", &Argument::name);
  if (word == old.end()) return {};
  Words ignored;
  for (const auto& each : old) {
    const std::string name = cat("--", each.name);
    if (each.is_codex_flag && std::ranges::count(ignored, name) == 0) ignored.push_back(name);
  }
  if (!ignored.empty() && !codex_flags_must_apply) {
    word->words = {"mcp-server"};
    return cat("The word `mcp-server` stays, so that these flags stay ignored: ",
               join(ignored, ", "), ".");
  }
  std::erase_if(old, [](const auto& each) { return each.name.empty() || each.is_codex_flag; });
  if (ignored.empty()) return {};
  return cat("These flags were ignored, and are dropped so that yours apply: ", join(ignored, ", "),
             ".");
}

}  // namespace

Argument make_argument(std::string_view name, const std::optional<std::string>& value) {
  Argument argument{std::string(name), value.value_or(""), {cat("--", name)}};
  if (value) argument.words.push_back(*value);
  return argument;
}

std::optional<std::string> value_of(const Arguments& arguments, std::string_view name) {
  const auto last = std::find_if(arguments.rbegin(), arguments.rend(),
                                 [&](const Argument& each) { return each.name == name; });
  return last == arguments.rend() ? std::nullopt : std::optional(last->value);
}

MergedArguments merge_arguments(Arguments old, const Arguments& given) {
  MergedArguments merged{.note = keep_or_drop_ignored_flags(
                             old, std::ranges::any_of(given, &Argument::is_codex_flag))};
  // A new value takes the old one's position, so that a second run changes nothing.
  Arguments rest = given;
  const auto write = [&](const Argument& argument) {
    merged.words.insert(merged.words.end(), argument.words.begin(), argument.words.end());
  };
  for (const auto& each : old) {
    const auto is_same = [&](const Argument& one) { return identity_of(one) == identity_of(each); };
    if (std::ranges::none_of(given, is_same)) {
      write(each);
    } else if (const auto next = std::ranges::find_if(rest, is_same); next != rest.end()) {
      write(*next);
      rest.erase(next);
    }
  }
  std::ranges::for_each(rest, write);
  return merged;
}

}  // namespace shim::install
