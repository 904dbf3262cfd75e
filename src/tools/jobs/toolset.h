#pragma once

#include <memory>

#include "codex/runner/turn_runner.h"
#include "jobs/client/change_client.h"
#include "jobs/client/job_client.h"
#include "mcp/tool.h"
#include "tools/jobs/job_tools.h"

namespace shim::tools::jobs {

using namespace shim::jobs;

/// What the tools of this set share.
struct Toolset {
  Toolset(os::EventLoop& loop, codex::TurnRunner& turn_runner, WorkerLaunch launch)
      : runner(turn_runner),
        client(loop, runner.defaults().home, std::move(launch.command)),
        launch_flags(std::move(launch.flags)),
        changes(loop, client.store()) {}

  codex::TurnRunner& runner;
  JobClient client;
  std::vector<std::string> launch_flags;
  ChangeClient changes;
};

using ToolsetPtr = std::shared_ptr<Toolset>;

mcp::Kind<std::string> job_id();
/// The error code for a job that is unknown, or whose record cannot be read or written.
inline constexpr std::string_view kJobUnavailable = "job_unavailable";
inline constexpr double kWeekInSeconds = 7 * 24 * 3600;
inline constexpr std::string_view kAboutJobId = "The id that the job's start gave.";

void refuse(const mcp::CallPtr& call, const codex::Failure& failure);

/// The job's status. Only a job that cannot be found or read is an error.
void answer_with_status(const mcp::CallPtr& call, const Result<Job>& job);

mcp::Tool implement_tool(const ToolsetPtr& toolset);
mcp::Tool rework_tool(const ToolsetPtr& toolset);
mcp::Tool plain_start_tool(const ToolsetPtr& toolset);
mcp::Tool status_tool(const ToolsetPtr& toolset);
mcp::Tool result_tool(const ToolsetPtr& toolset);
mcp::Tool steer_tool(const ToolsetPtr& toolset);
mcp::Tool cancel_tool(const ToolsetPtr& toolset);
mcp::Tool changes_tool(const ToolsetPtr& toolset);
mcp::Tool config_tool(const ToolsetPtr& toolset);

}  // namespace shim::tools::jobs
