#include "app/toolsets.h"

#include <algorithm>
#include <array>

#include "app/worker_command.h"
#include "base/text.h"
#include "codex/config/installation.h"
#include "os/platform.h"
#include "tools/common/spellings.h"
#include "tools/legacy/legacy_tools.h"
#include "tools/opencode/opencode_tools.h"
#include "tools/review/review_tools.h"

namespace shim::app {
namespace {

struct Toolset {
  std::string_view name;
  std::vector<mcp::Tool> (*make)(Services&);
  /// Its part of the server's instructions.
  std::string_view use;
};

std::vector<mcp::Tool> make_legacy(Services& services) {
  return tools::legacy::legacy_tools(
      services.runner(),
      {.events = services.options().events, .id_in_text = services.options().id_in_text});
}

std::vector<mcp::Tool> make_review(Services& services) {
  return tools::with_shared_spellings(
      tools::review::review_tools(services.loop(), services.runner()));
}

std::vector<mcp::Tool> make_jobs(Services& services) {
  return tools::with_shared_spellings(tools::jobs::job_tools(services.loop(), services.runner(),
                                                             worker_launch(services.options())));
}

std::vector<mcp::Tool> make_opencode(Services& services) {
  return tools::opencode::opencode_tools(services.loop(), services.options().cwd,
                                         codex::state_folder(services.options().home()));
}

constexpr std::array kToolsets{
    Toolset{"legacy", make_legacy,
            "To have Codex do a task while you wait, call `codex`, and go on with `codex-reply`."},
    Toolset{"review", make_review,
            "For a read-only second opinion, call `codex_ask`, or `codex_review` for a diff, and "
            "go on with `codex_followup`."},
    Toolset{
        "jobs", make_jobs,
        "For long work in the background, call `codex_implement`, or `codex_start` for one plain "
        "turn. Call `codex_result` once with a long `wait_seconds`, send fixes with "
        "`codex_rework`, and apply or undo with `codex_changes`."},
    Toolset{"opencode", make_opencode,
            "To give a task to OpenCode, a different agent, call `opencode_run`. Wait with "
            "`opencode_task`, and answer its approvals with `opencode_sessions`."},
};

/// Claude Code runs a message's calls side by side only if their tool is declared read-only. On
/// Windows we cannot vouch for the sandbox, so there no tool gains the hint.
bool is_read_only_under(const std::optional<codex::Ceiling>& ceiling, std::string_view tool) {
  if (os::kIsWindows || !ceiling || ceiling->mode != protocol::SandboxMode::kReadOnly) return false;
  return tool == "codex" || tool == "codex-reply" || tool == "codex_ask" ||
         tool == "codex_followup";
}

}  // namespace

std::vector<std::string_view> toolset_names() {
  std::vector<std::string_view> names;
  for (const auto& toolset : kToolsets) names.push_back(toolset.name);
  return names;
}

std::string instructions_for(const Options& options) {
  if (options.toolsets == Options().toolsets) return "";
  std::string text;
  for (const auto& toolset : kToolsets) {
    if (std::ranges::count(options.toolsets, toolset.name) > 0) text += cat(toolset.use, "\n");
  }
  return text +
         "The agent does not see your conversation. Read a result's `warnings` before you rely on "
         "it.";
}

std::vector<mcp::Tool> chosen_tools(Services& services) {
  std::vector<mcp::Tool> all;
  for (const auto& name : services.options().toolsets) {
    for (const auto& toolset : kToolsets) {
      if (toolset.name != name) continue;
      for (auto& tool : toolset.make(services)) all.push_back(std::move(tool));
    }
  }
  for (auto& tool : all) {
    services.watch_drift_for(std::string(tool.name));
    if (is_read_only_under(services.options().ceiling, tool.name)) tool.read_only = true;
  }
  return all;
}

}  // namespace shim::app
