#include "tools/opencode/toolset.h"

#include "tools/opencode/opencode_tools.h"

namespace shim::tools::opencode {

void fail(mcp::Call& call, const Failure& error, json::object known) {
  auto result = mcp::ToolResult::failure(error.message, name_of(error.code));
  if (!known.empty()) result.texts.push_back(to_json(known));
  known["error"] = error.message;
  known["errorCode"] = name_of(error.code);
  result.structured = std::move(known);
  call.finish(std::move(result));
}

bool refuse_if_missing(mcp::Call& call, std::string_view argument, bool given) {
  if (given) return false;
  call.finish(mcp::ToolResult::failure(cat("This action needs the argument `", argument, "`."),
                                       mcp::kBadArguments));
  return true;
}

std::vector<mcp::Tool> opencode_tools(os::EventLoop& loop, std::filesystem::path directory,
                                      std::filesystem::path state) {
  const OpenProject open =
      [&loop, directory = std::move(directory), state = std::move(state),
       project = std::make_shared<std::unique_ptr<Project>>()]() -> OrFailure<Project*> {
    if (*project) return project->get();
    auto opened = Project::open(loop, directory, state);
    if (!opened) return opened.error();
    *project = std::move(*opened);
    return project->get();
  };
  return {configure_tool(open), run_tool(open), task_tool(open), sessions_tool(open)};
}

}  // namespace shim::tools::opencode
