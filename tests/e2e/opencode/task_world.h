#pragma once

#include "e2e/opencode/shared.h"

namespace shim::test {

/// The one server of the suite `tasks`, with OpenCode's default rules.
struct TaskWorld : OpenCodeEndToEnd {
  /// The 20 s of this call pass while the other cases run.
  TaskWorld() {
    model.on("take your time", {slow_hold, script::Say{"at last"}});
    slow_client = &start(launch());
    slow_call = slow_client->begin("opencode_run", {{"prompt", "take your time"}});
    if (!eventually([&] { return slow_hold.arrivals() > 0; })) {
      BOOST_ERROR(slow_client->await(slow_call).text());
    }
  }

  ToolResult begin(std::string_view prompt) {
    return client().call("opencode_task", {{"action", "start"}, {"prompt", prompt}});
  }

  ToolResult fresh(std::string_view prompt) { return run_task(prompt, {{"newSession", true}}); }

  bool runs(std::string_view command) const { return contains(describe(processes()), command); }

  script::Hold slow_hold;
  McpClient* slow_client;
  PendingCall slow_call;
};

}  // namespace shim::test
