#include "support/end_to_end.h"

namespace shim::test {
namespace {

/// One for each tool, and one for each argument, in a form that the page and the list share.
using Facts = std::vector<std::string>;

std::string argument_fact(std::string_view tool, std::string_view argument, std::string_view type,
                          std::string_view required) {
  return cat(tool, ": argument ", argument, ", type ", type, ", required ", required);
}

/// A tool is a heading of the third level. Its arguments are the rows of the table below it that
/// is headed "Argument"; other tables describe results.
Facts documented(std::string_view page) {
  constexpr std::string_view kToolHeading = "### ";
  Facts facts;
  std::string_view tool;
  bool in_arguments = false;
  for (const auto line : split(page, '\n')) {
    if (line.starts_with(kToolHeading)) {
      tool = trim(line.substr(kToolHeading.size()));
      facts.emplace_back(tool);
    } else if (line.starts_with("## ")) {
      tool = "(no tool)";
    }
    if (!line.starts_with('|')) {
      in_arguments = false;
    } else if (line.starts_with("| Argument |")) {
      in_arguments = true;
    } else if (in_arguments && !line.starts_with("|---")) {
      const auto cells = split(line, '|');
      BOOST_TEST_REQUIRE(cells.size() == 6U, "not four cells: " << line);
      facts.push_back(argument_fact(tool, trim(cells[1]), trim(cells[2]), trim(cells[3])));
    }
  }
  return facts;
}

std::string type_of(const json::value& schema) {
  const std::string type(string_member(schema, "type").value_or("any"));
  const auto* items = member(schema, "items");
  return items == nullptr ? type : cat(type, " of ", type_of(*items), "s");
}

bool is_required(const json::value& schema, std::string_view argument) {
  const auto* names = member(schema, "required");
  return names != nullptr && std::ranges::any_of(names->as_array(), [&](const json::value& name) {
           return std::string_view(name.as_string()) == argument;
         });
}

Facts listed(const json::array& tools) {
  Facts facts;
  for (const auto& tool : tools) {
    const std::string name = cat("`", std::string_view(tool.at("name").as_string()), "`");
    const auto& schema = tool.at("inputSchema");
    facts.push_back(name);
    for (const auto& property : schema.at("properties").as_object()) {
      const std::string_view argument = property.key();
      facts.push_back(argument_fact(name, cat("`", argument, "`"), type_of(property.value()),
                                    is_required(schema, argument) ? "yes" : "no"));
    }
  }
  return facts;
}

BOOST_FIXTURE_TEST_CASE(the_tools_page_agrees_with_the_tool_list, EndToEnd) {
  const auto list =
      must(start({.flags = {"--tools=legacy,review,jobs,opencode"}}).request("tools/list"));
  const Facts served = listed(list.at("tools").as_array());
  const Facts written = documented(must(os::read_file(source_folder() / "docs/tools.md")));
  BOOST_TEST_REQUIRE(!served.empty());
  for (const auto& fact : served) {
    BOOST_TEST(std::ranges::count(written, fact) == 1, "docs/tools.md must say once: " << fact);
  }
  for (const auto& fact : written) {
    BOOST_TEST(std::ranges::count(served, fact) == 1, "only docs/tools.md says: " << fact);
  }
}

}  // namespace
}  // namespace shim::test
