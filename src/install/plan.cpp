#include "install/plan.h"

#include <algorithm>

#include "base/masking.h"
#include "base/text.h"
#include "base/version.h"
#include "install/server_command.h"
#include "install/writer.h"

namespace shim::install {
namespace {

std::string heading(const Entry& entry, std::string_view sign) {
  const std::string line =
      entry.members.empty() ? "" : cat("  ", sign, " ", entry.describe(), "\n");
  return cat(entry.place.describe(), ":\n", line);
}

void report_unchanged(const Entry& entry, std::string_view why, Plan& plan) {
  plan.text += cat(heading(entry, " "),
                   entry.members.empty() ? "  Not added: " : "  Not changed: ", why, "\n");
  plan.incomplete = true;
}

/// What to type into the file: the members that differ, so that no secret of the others shows.
std::string edit_by_hand(const Entry& old, Entry wanted) {
  const Words command = wanted.command();
  wanted.set_command(masked(command));
  json::object changed;
  for (const auto& each : wanted.members) {
    const auto* before = old.members.if_contains(each.key());
    if (before == nullptr || *before != each.value()) changed[each.key()] = each.value();
  }
  const std::string key(old.place.layout->environment_key);
  if (const auto* before = old.environment(); before && changed.contains(key)) {
    for (const auto& each : *before) changed[key].as_object().erase(each.key());
  }
  return cat(old.members.empty() ? "Put this in the file yourself" : "Set these values yourself",
             masked(command) == command ? "" : ", with your own secrets for ***", ":\n\n",
             entry_text(old.place.client->syntax, old.place.keys(), changed));
}

void plan_entry(const Entry& old, const Request& request, CodexVersions& versions, Plan& plan) {
  const auto converted = convert(old, request, versions);
  if (!converted) return report_unchanged(old, converted.error().message, plan);
  const Entry& wanted = converted->entry;
  if (wanted.members == old.members) {
    plan.text += cat(heading(old, " "), "  This is up to date.\n");
    return;
  }
  Change change{old, wanted.members};
  if (const auto fit = check_change(change); !fit) {
    return report_unchanged(old, cat(fit.error().message, ". ", edit_by_hand(old, wanted)), plan);
  }
  plan.text += cat(heading(old, "-"), "  + ", wanted.describe(), "\n");
  for (const auto& note : converted->notes) plan.text += cat("  ", note, "\n");
  if (old.place.is_shared()) {
    plan.text += cat("  Everyone who shares this file will need ", kProgramName, " on PATH.\n");
  }
  if (!old.place.client->note.empty()) plan.text += cat("  ", old.place.client->note, "\n");
  plan.changes.push_back(std::move(change));
}

std::string unreadable_text(const UnreadableFile& file) {
  return cat(file.path.string(), " may hold an entry, but cannot be read: ", file.error.message,
             ".\n");
}

/// Names each unreadable file but `shown`, whose fault the plan names already.
void report_unreadable(const Registry& registry, const std::filesystem::path& shown, Plan& plan) {
  for (const auto& file : registry.unreadable) {
    if (!file.may_hold_entry || file.path == shown) continue;
    plan.text += unreadable_text(file);
    plan.incomplete = true;
  }
}

}  // namespace

void plan_install(const Registry& registry, const Request& request, CodexVersions& versions,
                  bool add, Plan& plan) {
  const Place& fresh = registry.new_place;
  const auto is_users = [&](const Place& place) {
    return place.scope == Place::Scope::kUser &&
           place.file.parent_path() == fresh.file.parent_path();
  };
  const bool is_absent = std::ranges::none_of(registry.entries, [&](const Entry& entry) {
    return is_users(entry.place) && recognise(entry).server != ServerCommand::Server::kOther;
  });
  bool adds = add && is_absent;
  for (const auto& entry : registry.entries) {
    const ServerCommand command = recognise(entry);
    if (command.server == ServerCommand::Server::kOurs && !command.is_direct()) {
      plan.text += cat(heading(entry, " "), "  This runs ", kProgramName, " through ",
                       command.route_name(), ".\n");
      if (request.given.empty()) continue;
      plan.text += "  Not changed: add your flags by hand.\n";
      plan.incomplete = true;
    } else if (command.server != ServerCommand::Server::kOther) {
      plan_entry(entry, request, versions, plan);
    } else if (add && entry.place.name == kServerName && is_users(entry.place) && is_absent) {
      report_unchanged(
          entry, "another server has this name. Rename or remove it, and run `install` again.",
          plan);
      adds = false;
    } else if (add && entry.place.name == kServerName && !entry.place.folder.empty()) {
      plan.text += cat(heading(entry, " "), "  This is another server. In that project, it hides ",
                       "an entry of yours with the same name.\n");
    }
  }
  if (adds) plan_entry({fresh}, request, versions, plan);
  report_unreadable(registry, adds ? fresh.file : "", plan);
}

void mention_old_entries(const Registry& registry, Plan& plan) {
  for (const auto& entry : registry.entries) {
    const ServerCommand command = recognise(entry);
    if (command.server != ServerCommand::Server::kRemoved) continue;
    plan.text += cat(heading(entry, " "), "  This old entry is left. `", kProgramName,
                     " install --client ", entry.place.client->name, "` ",
                     command.is_direct() ? "converts it" : "says what to change", ".\n");
  }
  for (const auto& file : registry.unreadable) {
    if (file.may_hold_entry) plan.text += unreadable_text(file);
  }
}

void plan_uninstall(const Registry& registry, Plan& plan) {
  for (const auto& entry : registry.entries) {
    const ServerCommand command = recognise(entry);
    if (command.server != ServerCommand::Server::kOurs) continue;
    Change change{entry};
    const auto fit = command.is_direct() ? check_change(change)
                                         : Error{cat("it runs through ", command.route_name())};
    if (!fit) {
      report_unchanged(entry, cat(fit.error().message, ". Remove the entry by hand."), plan);
      continue;
    }
    plan.text += heading(entry, "-");
    if (entry.place.is_shared()) plan.text += "  Everyone who shares this file loses the entry.\n";
    plan.changes.push_back(std::move(change));
  }
  report_unreadable(registry, "", plan);
}

}  // namespace shim::install
