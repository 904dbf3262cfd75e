#pragma once

#include "support/end_to_end.h"
#include "support/real_schema.h"

namespace shim::test {

struct Drifting : EndToEnd {
  /// A folder with the real schema, in which `from` has become `to` throughout.
  std::filesystem::path schema_with(std::string_view from, std::string_view to) const {
    std::string text = real_schema();
    BOOST_REQUIRE(contains(text, from));
    for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
      text.replace(at, from.size(), to);
    }
    write_file(home.root / "changed" / schema::kBundleFile, text);
    return home.root / "changed";
  }

  std::filesystem::path broken_schema() const {
    return schema_with(R"("expectedTurnId")", R"("activeTurnId")");
  }

  /// Real Codex, except that the shell's `commands` generate its schema, into "$out".
  std::string codex_generating(std::string_view commands) const {
    return write_script(
        home.root / "other-codex",
        cat("if [ \"$2\" = generate-json-schema ]; then\nout=$5\necho run >> '", runs_.string(),
            "'\n", commands, "\nexit\nfi\nexec '", codex_program().string(), "' \"$@\""));
  }

  /// How often that Codex was asked for its schema.
  std::size_t generations() const { return split(file_text(runs_), '\n').size() - 1; }

  /// The check's own folders that are left in the temporary folder.
  std::size_t temporary_homes() const {
    const auto entries = os::list_folder(command({}).env.at("TMPDIR").value());
    return std::count_if(entries.begin(), entries.end(), [](const auto& entry) {
      return entry.filename().string().starts_with("codex-mcp-shim-");
    });
  }

private:
  const std::filesystem::path runs_ = home.root / "generations";
};

}  // namespace shim::test
