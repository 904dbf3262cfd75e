#pragma once

#include "mcp/tool.h"
#include "opencode/server/project.h"

// What the tools of this set share.
namespace shim::tools::opencode {

using namespace shim::opencode;

/// Opens the project at the first call.
using OpenProject = std::function<OrFailure<Project*>()>;

mcp::Tool configure_tool(const OpenProject& open);
mcp::Tool run_tool(const OpenProject& open);
mcp::Tool task_tool(const OpenProject& open);
mcp::Tool sessions_tool(const OpenProject& open);

/// Finishes `call` with an error. `known` holds the ids that the caller needs in order to go on.
void fail(mcp::Call& call, const Failure& error, json::object known = {});

/// Unless the argument was `given`, refuses the call. Returns whether it did.
bool refuse_if_missing(mcp::Call& call, std::string_view argument, bool given);

/// Completes `tool`. `run(Project&, Args, CallPtr)` gets only valid arguments.
template <class Args, class Run>
mcp::Tool in_project(mcp::Tool tool, const mcp::Arguments<Args>& arguments, OpenProject open,
                     Run run) {
  return mcp::with_arguments(std::move(tool), arguments,
                             [open = std::move(open), run](Args args, const mcp::CallPtr& call) {
                               const auto project = open();
                               if (!project) return fail(*call, project.error());
                               run(**project, args, call);
                             });
}

/// A callback that finishes `call` with an error, or with the JSON that `to_result` makes of a
/// value.
template <class ToJson>
auto answer(const mcp::CallPtr& call, ToJson to_result) {
  return [call, to_result](const auto& result) {
    if (!result) return fail(*call, result.error());
    call->finish(mcp::ToolResult::of(to_result(*result)));
  };
}

}  // namespace shim::tools::opencode
