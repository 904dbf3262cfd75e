#include "compare.h"

#include <algorithm>

#include "base/text.h"
#include "base/utf8.h"

namespace shim::test {
namespace {

using Found = std::vector<Difference>;

std::string shown(const json::value& value) { return utf8::excerpt(to_json(value), 400); }

void compare(const std::string& place, const json::value& legacy, const json::value& ours,
             Found& found) {
  if (legacy.is_object() && ours.is_object()) {
    const std::string prefix = place.empty() ? "" : place + ".";
    for (const auto& entry : legacy.get_object()) {
      const std::string inner = prefix + std::string(entry.key());
      const auto* other = ours.get_object().if_contains(entry.key());
      if (other == nullptr) found.push_back({"-" + inner, shown(entry.value())});
      if (other != nullptr) compare(inner, entry.value(), *other, found);
    }
    for (const auto& entry : ours.get_object()) {
      if (legacy.get_object().contains(entry.key())) continue;
      found.push_back({"+" + prefix + std::string(entry.key()), shown(entry.value())});
    }
  } else if (legacy.is_array() && ours.is_array()) {
    const auto& theirs = legacy.get_array();
    const auto& mine = ours.get_array();
    for (std::size_t i = 0; i < std::max(theirs.size(), mine.size()); ++i) {
      if (i >= mine.size()) {
        found.push_back({"-" + place, shown(theirs[i])});
      } else if (i >= theirs.size()) {
        found.push_back({"+" + place, shown(mine[i])});
      } else {
        compare(place, theirs[i], mine[i], found);
      }
    }
  } else if (legacy != ours) {
    found.push_back({"~" + place, cat(shown(legacy), " against our ", shown(ours))});
  }
}

/// "elicitation", an event's type, or that with its item's, as in "item_started:Reasoning".
std::string label_of(const json::value& message) {
  const auto* event = member(message, "msg");
  if (event == nullptr) return "elicitation";
  std::string type(*string_member(*event, "type"));
  if (!type.starts_with("item_")) return type;
  return cat(type, ":", *string_member(event->at("item"), "type"));
}

/// An event's fields, with those around `msg` under "envelope".
json::value flat(json::value message) {
  auto* event = member(message, "msg");
  if (event == nullptr) return message;
  json::value fields = std::move(*event);
  message.get_object().erase("msg");
  fields.get_object()["envelope"] = std::move(message);
  return fields;
}

/// Pairs the events by the longest sequence of labels that both lists share.
void compare_events(const json::array& legacy, const json::array& ours, Found& found) {
  std::vector<std::string> theirs;
  std::vector<std::string> mine;
  std::ranges::transform(legacy, std::back_inserter(theirs), label_of);
  std::ranges::transform(ours, std::back_inserter(mine), label_of);
  std::vector shared(theirs.size() + 1, std::vector<int>(mine.size() + 1));
  for (auto i = theirs.size(); i-- > 0;) {
    for (auto j = mine.size(); j-- > 0;) {
      shared[i][j] = theirs[i] == mine[j] ? shared[i + 1][j + 1] + 1
                                          : std::max(shared[i + 1][j], shared[i][j + 1]);
    }
  }
  for (std::size_t i = 0, j = 0; i < theirs.size() || j < mine.size();) {
    if (i < theirs.size() && j < mine.size() && theirs[i] == mine[j]) {
      compare(theirs[i], flat(legacy[i]), flat(ours[j]), found);
      ++i;
      ++j;
    } else if (j == mine.size() || (i < theirs.size() && shared[i + 1][j] >= shared[i][j + 1])) {
      found.push_back({"-" + theirs[i], shown(flat(legacy[i]))});
      ++i;
    } else {
      found.push_back({"+" + mine[j], shown(flat(ours[j]))});
      ++j;
    }
  }
}

}  // namespace

std::vector<Difference> differences(const json::value& legacy, const json::value& ours) {
  Found found;
  const auto& exchanges = legacy.at("exchanges").as_array();
  for (std::size_t i = 0; i < exchanges.size(); ++i) {
    json::object theirs = exchanges[i].as_object();
    json::object mine = ours.at("exchanges").at(i).as_object();
    compare_events(theirs.at("events").as_array(), mine.at("events").as_array(), found);
    theirs.erase("events");
    mine.erase("events");
    compare("", theirs, mine, found);
  }
  for (const auto* part : {"model", "files"}) compare(part, legacy.at(part), ours.at(part), found);
  return found;
}

}  // namespace shim::test
