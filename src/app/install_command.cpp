#include <algorithm>
#include <set>

#include "app/command.h"
#include "app/entry_arguments.h"
#include "app/output.h"
#include "base/log.h"
#include "base/scrub.h"
#include "base/text.h"
#include "install/plan.h"
#include "install/writer.h"
#include "os/files.h"
#include "os/streams.h"
#include "os/system.h"

namespace shim::app {
namespace {

constexpr std::string_view kAllClients = "all";
constexpr std::string_view kPrintedEntry = "json";

std::string client_names() {
  Words names;
  for (const auto& client : install::known_clients()) names.emplace_back(client.name);
  return cat(join(names, ", "), ", ", kAllClients);
}

/// The value of --client, or `fallback`.
Result<std::string> chosen_client(const CommandLine& line, std::string_view fallback,
                                  bool can_print) {
  std::string name = lower(trim(line.last("client").value_or(std::string(fallback))));
  if (name == kAllClients || (can_print && name == kPrintedEntry) ||
      std::ranges::count(install::known_clients(), name, &install::Client::name) > 0) {
    return name;
  }
  return Error{cat("the flag `--client` takes ", client_names(), can_print ? ", json" : "",
                   "; not `", quote_line(name, 80), "`")};
}

bool user_agrees() {
  print("Go ahead? [y/N] ");
  std::string answer;
  for (char c = 0; answer.size() < 100 && os::read_input(&c, 1) == 1 && c != '\n';) answer += c;
  answer = lower(trim(answer));
  return answer == "y" || answer == "yes";
}

/// Copies each file once, makes the changes, and says whether all of them were made.
bool make_changes(os::EventLoop& loop, const std::vector<install::Change>& changes) {
  std::set<std::filesystem::path> copied;
  const auto make = [&](const install::Change& change) -> Result<> {
    const install::Place& place = change.old.place;
    if (!copied.contains(place.file)) {
      const auto copy = install::back_up(place);
      if (!copy) return copy.error();
      copied.insert(place.file);
      if (!copy->empty())
        print(cat("A copy of ", place.file.string(), " is ", copy->string(), ".\n"));
    }
    return install::make_change(loop, change);
  };
  bool all_made = true;
  for (const auto& change : changes) {
    const install::Place& place = change.old.place;
    if (const auto made = make(change)) {
      print(cat(change.members ? "Registered " : "Removed ", place.describe(), ". Restart ",
                place.client->title, ".\n"));
    } else {
      log(place.describe(), ": ", made.error().message);
      all_made = false;
    }
  }
  return all_made;
}

int carry_out(os::EventLoop& loop, const CommandLine& line, const install::Plan& plan) {
  print(plan.text);
  const bool replaces = std::ranges::any_of(
      plan.changes, [](const install::Change& change) { return !change.old.members.empty(); });
  if (line.has("dry-run")) {
    print("Nothing was changed: this was a dry run.\n");
  } else if (replaces && !line.has("yes") && !user_agrees()) {
    return fail("nothing was changed. In a script, pass --yes.");
  } else if (!make_changes(loop, plan.changes)) {
    return 1;
  }
  return plan.incomplete ? fail("some of the work is left to you, as said above.") : 0;
}

int print_entry(const install::Request& request, install::CodexVersions& versions) {
  const install::Client& client = install::generic_client();
  const install::Place place{.client = &client, .layout = &client.layouts.front()};
  const auto converted = install::convert({place}, request, versions);
  if (!converted) return fail(converted.error().message);
  print(install::entry_text(client.syntax, place.keys(), converted->entry.members));
  return 0;
}

int run_install(const CommandLine& line, const Options& options) {
  const auto chosen = chosen_client(line, "claude", true);
  if (!chosen) return wrong_usage(chosen.error().message);
  os::EventLoop loop;
  install::CodexVersions versions(loop, options.codex_bin);
  const install::Request request{arguments_to_install(line, options),
                                 options.codex_bin || os::env("CODEX_BIN"), read_entry_arguments};
  if (request.codex_is_named && !versions.own()) return fail(versions.own().error().message);
  if (contains(os::own_executable().string(), "_npx")) {
    log("warning: this copy is in npx's cache, which npm may clear. Use `npm install -g`.");
  }
  if (*chosen == kPrintedEntry) return print_entry(request, versions);

  install::Plan plan;
  install::Plan elsewhere;
  for (const auto& client : install::known_clients()) {
    const auto registry = install::read_registry(client, os::resolve_path("."));
    if (*chosen == kAllClients || *chosen == client.name) {
      install::plan_install(registry, request, versions, *chosen == client.name, plan);
    } else {
      install::mention_old_entries(registry, elsewhere);
    }
  }
  if (plan.text.empty()) plan.text = "No client has an old entry. To add one, name the client.\n";
  plan.text += elsewhere.text;
  return carry_out(loop, line, plan);
}

int run_uninstall(const CommandLine& line, const Options& /*options*/) {
  const auto chosen = chosen_client(line, kAllClients, false);
  if (!chosen) return wrong_usage(chosen.error().message);
  install::Plan plan;
  for (const auto& client : install::known_clients()) {
    if (*chosen != kAllClients && *chosen != client.name) continue;
    install::plan_uninstall(install::read_registry(client, os::resolve_path(".")), plan);
  }
  if (plan.text.empty()) plan.text = "No entry runs this program.\n";
  os::EventLoop loop;
  return carry_out(loop, line, plan);
}

Flags change_flags(std::string_view about_client) {
  return {{"client", "", "NAME", about_client},
          {"dry-run", "", "", "Show the changes, and make none"},
          {"yes", "y", "", "Replace or remove entries without asking"}};
}

}  // namespace

Command install_command() {
  return {
      .name = "install",
      .usage = "[--client NAME] [--dry-run] [--yes] [FLAGS]",
      .about = "Register a server with these flags as `codex`, in place of an old one",
      .flags = change_flags("claude (the default), claude-desktop, cursor, vscode, gemini, "
                            "opencode or codex; all converts every old entry; json prints one") +
               serve_command().flags,
      .run = run_install};
}

Command uninstall_command() {
  return {.name = "uninstall",
          .usage = "[--client NAME] [--dry-run] [--yes]",
          .about = "Remove the entries that run this program",
          .flags = change_flags("One of the clients that `install` takes. Default: all"),
          .run = run_uninstall};
}

}  // namespace shim::app
