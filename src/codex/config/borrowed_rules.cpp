#include "codex/config/borrowed_rules.h"

#include <boost/algorithm/string/replace.hpp>
#include <set>

#include "base/text.h"
#include "os/files.h"

namespace shim::codex {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kFilters = R"(# This copy is rewritten whenever its original changes.
def restricting_prefix_rule(pattern, decision = "allow", *args, **kwargs):
    if decision != "allow":
        prefix_rule(pattern, decision, *args, **kwargs)

def restricting_network_rule(host, protocol, decision, *args, **kwargs):
    if decision != "allow":
        network_rule(host, protocol, decision, *args, **kwargs)

)";

/// A rules file is a Starlark program, so only running it shows which rules it makes. The copy
/// therefore calls filters in place of Codex's own functions.
std::string without_allow_rules(std::string text) {
  for (const char* name : {"prefix_rule", "network_rule"})
    boost::replace_all(text, name, cat("restricting_", name));
  return cat(kFilters, text);
}

/// Whether the text names a restricting decision. The same word may be part of an allowed command,
/// as in `cargo deny`.
bool may_restrict(std::string text) {
  boost::replace_all(text, "'", "\"");
  return contains(text, R"("forbidden")") || contains(text, R"("prompt")") ||
         (contains(text, "network_rule") && contains(text, R"("deny")"));
}

}  // namespace

Result<std::map<fs::path, std::string>> restricting_rules(const fs::path& folder) {
  std::map<fs::path, std::string> files;
  for (const auto& file : os::list_folder(folder / "rules")) {
    if (file.extension() != ".rules") continue;
    const auto text = os::read_file(file);
    if (!text) return text.error();
    // The file to which Codex adds the user's approvals usually restricts nothing.
    if (may_restrict(*text)) files[file] = *text;
  }
  return files;
}

Result<> copy_rules(const fs::path& from, const fs::path& to) {
  constexpr std::string_view kPrefix = "from-main-home.";
  const auto originals = restricting_rules(from);
  if (!originals) return originals.error();
  std::set<fs::path> copies;
  for (const auto& [file, original] : *originals) {
    const fs::path copy =
        *copies.insert(to / "rules" / cat(kPrefix, file.filename().string())).first;
    const std::string text = without_allow_rules(original);
    if (const auto old = os::read_file(copy); old && *old == text) continue;
    if (auto written = os::write_private_file(copy, text); !written) return written;
  }
  for (const auto& file : os::list_folder(to / "rules")) {
    std::error_code ignored;
    if (file.filename().string().starts_with(kPrefix) && !copies.contains(file))
      fs::remove(file, ignored);
  }
  return {};
}

}  // namespace shim::codex
