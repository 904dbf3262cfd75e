#pragma once

#include "support/end_to_end.h"

namespace shim::test {

/// Models in the built-in list of every Codex release under test.
inline constexpr std::string_view kListedModel = "gpt-5.5";
inline constexpr std::string_view kModelWithMaxEffort = "gpt-5.6-luna";

/// The review toolset, in a git repository.
struct Reviewing : EndToEnd {
  Reviewing() { make_repository(); }

  McpClient& serve(std::vector<std::string> flags = {}) {
    flags.insert(flags.end(), {"--tools", "legacy,review"});
    return start({.flags = std::move(flags)});
  }

  ToolResult ask(std::string_view prompt, json::object more = {}) {
    more["prompt"] = prompt;
    more.emplace("cwd", project.string());
    return server().call("codex_ask", std::move(more));
  }

  ToolResult follow(const ToolResult& earlier, std::string_view prompt, json::object more = {}) {
    return follow(earlier.field("thread_id"), prompt, std::move(more));
  }

  ToolResult follow(std::string_view thread_id, std::string_view prompt, json::object more = {}) {
    more["thread_id"] = thread_id;
    more["prompt"] = prompt;
    return server().call("codex_followup", std::move(more));
  }

  ToolResult review(json::object more = {}) {
    more.emplace("cwd", project.string());
    return server().call("codex_review", std::move(more));
  }
};

/// The answer, or else the error, so that a failed comparison shows it.
inline std::string answer_of(const ToolResult& result) {
  return result.is_error ? result.text() : result.field("answer");
}

/// The config line for an MCP server that is this program, which starts no Codex for a bad call.
inline std::string mcp_server(std::string_view name, std::string_view more = {}) {
  return cat("mcp_servers.", name, " = { command = '", shim_program().string(),
             "', args = ['--tools', 'review'], required = true", more, " }\n");
}

}  // namespace shim::test
