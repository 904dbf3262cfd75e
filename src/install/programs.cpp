#include "install/programs.h"

#include <algorithm>
#include <cctype>

#include "base/text.h"
#include "diagnostics/doctor/doctor.h"
#include "install/registry.h"
#include "os/files.h"
#include "os/platform.h"
#include "os/system.h"

namespace shim::install {
namespace {

namespace fs = std::filesystem;
using Found = FoundProgram::Status;

/// The PATH that the entry's server would have. A placeholder for PATH stands for the client's.
std::string search_path(const Entry& entry) {
  const bool minimal = entry.place.client->environment == Environment::kMinimal && !os::kIsWindows;
  std::string inherited =
      minimal ? "/usr/local/bin:/opt/homebrew/bin:/usr/bin:/bin" : os::env("PATH").value_or("");
  const auto own = entry.variable("PATH");
  if (!own) return inherited;
  if (!has_placeholder(*own) || !contains(lower(*own), "path")) return *own;
  return cat(*own, os::kIsWindows ? ";" : ":", inherited);
}

/// npm keeps the version in package.json. Homebrew and Codex's own installer name a folder for it.
std::optional<std::string> version_on_disk(const fs::path& program) {
  const auto package = os::npm_package_behind(program, "@openai/codex");
  for (fs::path folder = package.value_or(os::real_path(program).parent_path());
       folder.has_relative_path(); folder = folder.parent_path()) {
    const std::string name = folder.filename().string();
    const std::string parent = folder.parent_path().filename().string();
    if (parent == "@openai") {
      const auto text = read_config_text(folder / "package.json");
      const auto manifest = text ? parse_json(*text) : text.error();
      return std::optional<std::string>(manifest ? string_member(*manifest, "version")
                                                 : std::nullopt);
    }
    if ((parent == "codex" || parent == "releases") && std::ranges::count(name, '.') >= 2 &&
        std::isdigit(static_cast<unsigned char>(name.front())) != 0) {
      return name.substr(0, name.find('-'));
    }
  }
  return std::nullopt;
}

}  // namespace

bool has_placeholder(std::string_view text) {
  return text.find_first_of("${%") != std::string_view::npos;
}

bool is_path(std::string_view name) {
  return !name.starts_with('@') && fs::path(name).has_parent_path();
}

FoundProgram find_program(const Entry& entry, std::string_view name) {
  if (!is_path(name)) {
    const auto found = os::find_on_path(name, search_path(entry));
    if (!found.empty()) return {Found::kFound, found.front()};
    return {has_placeholder(name) ? Found::kUnknown : Found::kMissing};
  }
  const bool relative = fs::path(name).is_relative() && !name.starts_with('~');
  if (relative && (entry.place.folder.empty() || entry.members.contains("cwd"))) {
    return {Found::kUnknown};
  }
  auto path = os::resolve_path(name, entry.place.folder);
  if (os::is_executable(path)) return {Found::kFound, std::move(path)};
  return {has_placeholder(name) ? Found::kUnknown : Found::kMissing};
}

FoundProgram find_codex(const Entry& entry, const std::optional<std::string>& name) {
  // `locate_codex` refuses this program, which may be installed under the name `codex`.
  if (name) {
    auto found = find_program(entry, trim(*name));
    return !found || codex::locate_codex(found.path.string()) ? found : FoundProgram{};
  }
  for (const auto& path : os::find_on_path("codex", search_path(entry))) {
    if (codex::locate_codex(path.string())) return {Found::kFound, path};
  }
  const auto bundled = os::desktop_codex();
  return bundled ? FoundProgram{Found::kFound, *bundled} : FoundProgram{};
}

std::string script_text(const fs::path& path) {
  constexpr std::uintmax_t kLargestScript = 65536;
  std::error_code ignored;
  // What is not a regular file gets the largest size.
  if (fs::file_size(path, ignored) > kLargestScript) return {};
  const auto text = os::read_file(path);
  return text ? *text : "";
}

Result<std::optional<std::string>> CodexVersions::of(const fs::path& program) {
  if (!own_ || os::real_path(own_->path) != os::real_path(program)) return version_on_disk(program);
  if (!own_version_) own_version_ = diagnostics::codex_version(loop_, *own_, codex::main_home());
  const auto& version = *own_version_;
  if (!version) return Error{cat(program.string(), " does not run: ", version.error().message)};
  return std::optional(*version);
}

Result<std::optional<std::string>> CodexVersions::of_usable(const fs::path& program) {
  auto version = of(program);
  if (!version || !codex::is_too_old(version->value_or(""))) return version;
  return Error{cat(program.string(), " is Codex ", version->value_or(""), ", and ",
                   codex::kOldestCodex, " or newer is needed")};
}

}  // namespace shim::install
