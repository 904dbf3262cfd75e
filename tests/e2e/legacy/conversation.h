#pragma once

#include "support/end_to_end.h"

namespace shim::test {

/// What the tests of `codex` and `codex-reply` share.
struct Conversation : EndToEnd {
  Conversation() {
    model.on("try to write", {script::Run{cat("echo x > ", (outside / "probe").string(),
                                              "; echo x > probe; echo tried")},
                              script::Say{"done"}});
  }

  /// A call that has to succeed. The prompt is "hello" unless it is given.
  ToolResult ask(json::object arguments = {}) {
    arguments.emplace("prompt", "hello");
    ToolResult result = codex(std::move(arguments));
    BOOST_REQUIRE_MESSAGE(!result.is_error, result.text());
    return result;
  }

  /// What reached the model from such a call.
  const ModelRequest& seen(json::object arguments = {}) {
    ask(std::move(arguments));
    return last_request();
  }

  /// The text of a call that has to be refused before it reaches the model.
  std::string refusal(json::object arguments, std::string_view tool = "codex") {
    arguments.emplace("prompt", "hello");
    const auto before = model.requests.size();
    const ToolResult result = server().call(tool, std::move(arguments));
    BOOST_TEST(result.is_error);
    BOOST_TEST(!result.fault);
    BOOST_TEST(model.requests.size() == before);
    return result.text();
  }

  /// Where a command of a new thread can write: "nowhere", "project" or "anywhere".
  std::string reach(json::object arguments = {}) {
    arguments["prompt"] = "try to write";
    return reach_of(codex(std::move(arguments)));
  }

  std::string reach_of(const ToolResult& attempt) {
    BOOST_REQUIRE_MESSAGE(attempt.text() == "done", attempt.text());
    BOOST_REQUIRE(has(last_request().tool_outputs.back(), "tried"));
    const bool inside = std::filesystem::remove(project / "probe");
    if (std::filesystem::remove(outside / "probe")) return "anywhere";
    return inside ? "project" : "nowhere";
  }

  void write_profile(std::string_view name, std::string_view settings) const {
    write_file(home.codex_home / cat(name, ".config.toml"), settings);
  }

  void restart(const Launch& launch = {}) {
    BOOST_REQUIRE(server().close().has_value());
    start(launch);
  }
};

/// The names of an object's members, in order, with spaces between.
inline std::string member_names(const json::value& object) {
  std::vector<std::string> names;
  for (const auto& entry : object.as_object()) names.emplace_back(entry.key());
  return join(names, " ");
}

}  // namespace shim::test
