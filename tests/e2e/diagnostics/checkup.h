#pragma once

#include "support/end_to_end.h"

namespace shim::test {

/// What the tests of `smoke` and `doctor` share.
struct Checkup : EndToEnd {
  /// Runs the command with --json, and gives the names of the checks that failed.
  std::string failures(Launch launch) {
    launch.flags.emplace_back("--json");
    const auto finished = run(launch);
    output = finished.output + finished.error_output;
    BOOST_TEST_INFO_SCOPE(output);
    const json::object report = json_object(finished.output);
    std::vector<std::string> failed;
    checks.clear();
    for (const auto& check : report.at("checks").as_array()) {
      const std::string name(check.at("name").as_string());
      checks[name] = check;
      if (check.at("status") == "failed") failed.push_back(name);
    }
    BOOST_TEST(report.at("ok").as_bool() == failed.empty());
    BOOST_TEST(finished.status.code == (failed.empty() ? 0 : 1));
    return join(failed, " ");
  }

  /// A field of one check of the last report.
  std::string told(const std::string& name, std::string_view field = "detail") {
    return std::string(string_member(checks[name], field).value_or(""));
  }

  /// Every file and folder of the user's, and of the temporary folder, with its stamp.
  std::string snapshot() const {
    std::vector<std::string> entries;
    for (const auto& folder : {home.codex_home, user_home, project, home.root / "tmp"}) {
      for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
        entries.push_back(cat(entry.path().string(), " ", os::file_stamp(entry.path())));
      }
    }
    std::ranges::sort(entries);
    return join(entries, "\n");
  }

  std::string output;
  std::map<std::string, json::value> checks;
};

}  // namespace shim::test
