#include "install/registry.h"

#include <algorithm>
#include <set>

#include "base/text.h"
#include "base/version.h"
#include "git/repository.h"
#include "os/files.h"
#include "os/platform.h"
#include "os/system.h"

namespace shim::install {
namespace {

namespace fs = std::filesystem;
using Paths = std::vector<fs::path>;

/// The names in `folder` that fit `pattern`, or the one name if that has no `*`.
Paths matching(const fs::path& folder, std::string_view pattern) {
  const auto star = pattern.find('*');
  if (star == std::string_view::npos) return {pattern.empty() ? folder : folder / pattern};
  Paths found;
  for (const auto& name : os::list_names(folder)) {
    if (name.starts_with(pattern.substr(0, star)) && name.ends_with(pattern.substr(star + 1))) {
      found.push_back(folder / name);
    }
  }
  std::ranges::sort(found);
  return found;
}

Paths paths_of(const std::vector<UserFile>& files) {
  Paths all;
  for (const auto& file : files) {
    const std::string folder = os::env(std::string(file.variable)).value_or(cat(file.folder));
    if (folder.empty()) continue;
    Paths found{folder == kAppSettings ? os::app_settings_folder() : os::resolve_path(folder)};
    for (const auto part : split(file.path, '/')) {
      Paths deeper;
      for (const auto& each : found) {
        std::ranges::move(matching(each, part), std::back_inserter(deeper));
      }
      found = std::move(deeper);
    }
    all.insert(all.end(), found.begin(), found.end());
  }
  return all;
}

Paths project_folders(const Client& client, const fs::path& directory) {
  const auto repository = git::find_repository(directory);
  Paths folders{os::real_path(directory)};
  const fs::path top = client.reads_all_parents ? folders.front().root_path()
                       : repository             ? repository->root
                                                : folders.front();
  while (folders.back() != top && folders.back().has_relative_path()) {
    folders.push_back(folders.back().parent_path());
  }
  return folders;
}

void add_entries(const json::object& config, Place place, Registry& registry) {
  for (const auto& layout : place.client->layouts) {
    place.layout = &layout;
    KeyPath section = place.keys();
    section.pop_back();
    const auto* servers = object_at(config, section);
    if (servers == nullptr) continue;
    if (place.scope == Place::Scope::kUser && place.file == registry.new_place.file) {
      registry.new_place.layout = &layout;
    }
    for (const auto& server : *servers) {
      place.name = server.key();
      if (server.value().is_object()) {
        registry.entries.push_back({place, server.value().get_object()});
      }
    }
  }
}

void add_file(Place place, Registry& registry) {
  const auto text = read_config_text(place.file);
  const auto config = text ? parse_config(place.client->syntax, *text) : text.error();
  if (!config) {
    const bool may_hold_entry = !text || contains(*text, "mcp-server") ||
                                contains(*text, kProgramName) || text->find('\0') < 4;
    registry.unreadable.push_back({place.file, config.error(), may_hold_entry});
    return;
  }
  add_entries(*config, place, registry);
  const auto* projects = object_at(*config, {"projects"});
  if (!place.client->is_claude_code || place.is_shared() || projects == nullptr) return;
  place.scope = Place::Scope::kLocal;
  for (const auto& project : *projects) {
    place.folder = std::string(project.key());
    if (os::is_folder(place.folder)) add_entries(*config, place, registry);
  }
}

}  // namespace

Registry read_registry(const Client& client, const fs::path& directory) {
  const Paths main_files = paths_of(client.main_files);
  const auto main = std::find_if(main_files.begin(), main_files.end() - 1, os::path_exists);
  Registry registry{{.client = &client, .layout = &client.layouts.front(), .file = *main}};

  // In the home directory, a project's file can be the user's own.
  std::set<fs::path> seen;
  const auto add = [&](const Place& place) {
    if (seen.insert(os::real_path(place.file)).second) add_file(place, registry);
  };
  add(registry.new_place);
  // A variable may name a file of this repository, which others share. A repository that also
  // holds the main file, as one of dotfiles does, counts as the user's own.
  const auto repository = git::find_repository(directory);
  const auto in_repository = [&](const fs::path& file) {
    const auto holder = git::find_repository(file.parent_path());
    return repository && holder && holder->root == repository->root;
  };
  for (const auto& file : paths_of(client.other_files)) {
    Place place{.client = &client, .file = file};
    if (in_repository(file) && !in_repository(*main)) {
      place.scope = Place::Scope::kProject;
      place.folder = os::real_path(directory);
    }
    add(place);
  }
  for (const auto& folder : project_folders(client, directory)) {
    for (const auto name : client.project_files) {
      add({.client = &client,
           .file = os::normal_path(folder, name),
           .scope = Place::Scope::kProject,
           .folder = folder});
    }
  }
  return registry;
}

Result<std::string> read_config_text(const fs::path& path) {
  if (!os::path_exists(path)) return std::string();
  std::error_code ignored;
  // A repository can hold a link to a device that never ends.
  if (!fs::is_regular_file(path, ignored)) return Error{"the path is not a regular file"};
  return os::read_file(path);
}

std::optional<json::object> read_entry(const Place& place) {
  const auto text = read_config_text(place.file);
  const auto config = text ? parse_config(place.client->syntax, *text) : text.error();
  const auto* found = config ? object_at(*config, place.keys()) : nullptr;
  return found == nullptr ? std::nullopt : std::optional(*found);
}

}  // namespace shim::install
