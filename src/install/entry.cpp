#include "install/entry.h"

#include "base/masking.h"
#include "base/scrub.h"
#include "base/text.h"
#include "os/system.h"

namespace shim::install {

KeyPath Place::keys() const {
  KeyPath path = layout->section;
  if (scope == Scope::kLocal) path.insert(path.begin(), {"projects", folder.string()});
  path.push_back(name);
  return path;
}

std::string Place::describe() const {
  const std::string project = scope == Scope::kLocal ? cat(", for ", folder.string()) : "";
  return cat("`", quote_line(name, 80), "` in ", client->title, " (",
             without_ansi(file.string() + project), ")");
}

Words Entry::command() const {
  if (!members.contains("command")) return {};
  Words words;
  for (const auto* key : {"command", "args"}) {
    const auto* value = members.if_contains(key);
    if (value == nullptr || value->is_null()) continue;
    for (const auto& word : value->is_array() ? value->get_array() : json::array(1, *value)) {
      words.push_back(word.is_string() ? std::string(word.get_string()) : to_json(word));
    }
  }
  return words;
}

void Entry::set_command(const Words& words) {
  if (place.layout->command_is_list) {
    members["command"] = json::array(words.begin(), words.end());
  } else {
    members["command"] = words.front();
    members["args"] = json::array(words.begin() + 1, words.end());
  }
}

const json::object* Entry::environment() const {
  return object_at(members, {std::string(place.layout->environment_key)});
}

std::optional<std::string> Entry::variable(std::string_view name) const {
  const auto* all = environment();
  if (all == nullptr) return std::nullopt;
  for (const auto& each : *all) {
    if (os::variable_key(each.key()) == os::variable_key(name) && each.value().is_string()) {
      return std::string(each.value().get_string());
    }
  }
  return std::nullopt;
}

void Entry::set_variable(std::string_view name, std::string_view value) {
  json::value& all = members[place.layout->environment_key];
  (all.is_object() ? all.get_object() : all.emplace_object())[name] = value;
}

bool Entry::is_disabled() const {
  const auto is = [&](std::string_view key, bool value) {
    return members.contains(key) && members.at(key) == value;
  };
  return is("enabled", false) || is("disabled", true);
}

std::string Entry::describe() const {
  Words shown;
  for (const auto& word : masked(command())) shown.push_back(shell_word(word));
  if (shown.empty()) return "an entry with no command";
  Words names;
  if (const auto* all = environment()) {
    for (const auto& each : *all) names.emplace_back(each.key());
  }
  if (!names.empty()) shown.push_back(cat(" (environment: ", join(names, ", "), ")"));
  return without_ansi(join(shown, " "));
}

}  // namespace shim::install
