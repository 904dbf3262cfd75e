#include "tools/common/legacy_shapes.h"

#include <optional>
#include <utility>

#include "base/codec.h"
#include "base/overloaded.h"
#include "base/text.h"

namespace shim::tools {
namespace {

using protocol::CommandAction;
using protocol::PatchChangeKind;

/// app-server appends a moved file's new name to its diff.
std::string_view bare_diff(std::string_view diff, const std::optional<std::string>& move_path) {
  const std::string note = move_path ? cat("\n\nMoved to: ", *move_path) : "";
  if (diff.ends_with(note)) diff.remove_suffix(note.size());
  return diff;
}

}  // namespace

json::value parsed_commands(const std::vector<CommandAction>& actions) {
  json::array parsed;
  const auto add = [&](std::string_view type, const std::string& command) {
    return ObjectWriter(parsed.emplace_back(nullptr)).put("type", type).put("cmd", command);
  };
  const Overloaded describe{
      [&](const CommandAction::Read& read) {
        add("read", read.command).put("name", read.name).put("path", read.path);
      },
      [&](const CommandAction::ListFiles& list) {
        add("list_files", list.command).put("path", encoded(list.path));
      },
      [&](const CommandAction::Search& search) {
        add("search", search.command)
            .put("query", encoded(search.query))
            .put("path", encoded(search.path));
      },
      [&](const CommandAction::Unknown& other) { add("unknown", other.command); },
      [](const protocol::Unknown& /*newer*/) {}};
  for (const auto& action : actions) std::visit(describe, action.value);
  return parsed;
}

json::value changes_by_path(const std::vector<protocol::FileUpdateChange>& changes) {
  json::object by_path;
  for (const auto& change : changes) {
    ObjectWriter out(by_path[change.path]);
    const Overloaded describe{
        [&](const PatchChangeKind::Add& /*add*/) {
          out.put("type", "add").put("content", change.diff);
        },
        [&](const PatchChangeKind::Delete& /*removal*/) {
          out.put("type", "delete").put("content", change.diff);
        },
        [&](const PatchChangeKind::Update& update) {
          out.put("type", "update")
              .put("unified_diff", bare_diff(change.diff, update.move_path))
              .put("move_path", encoded(update.move_path));
        },
        [&](const protocol::Unknown& newer) { out.put("type", snake_case(newer.tag)); }};
    std::visit(describe, change.kind.value);
  }
  return by_path;
}

std::string snake_case(std::string_view name) {
  std::string spelt;
  for (const char letter : name) {
    if (letter >= 'A' && letter <= 'Z') spelt += '_';
    spelt += letter;
  }
  return lower(spelt);
}

json::value without_nulls(json::value value) {
  if (auto* list = value.if_array()) {
    for (auto& element : *list) element = without_nulls(std::move(element));
  }
  if (!value.is_object()) return value;
  json::object kept;
  for (auto& entry : value.get_object()) {
    if (!entry.value().is_null()) kept[entry.key()] = without_nulls(std::move(entry.value()));
  }
  return kept;
}

}  // namespace shim::tools
