#include "tools/jobs/toolset.h"

#include "base/utf8.h"
#include "jobs/client/report.h"

namespace shim::tools::jobs {

mcp::Kind<std::string> job_id() {
  return mcp::word().then<std::string>([](const std::string& text) -> Result<std::string> {
    if (auto id = parse_job_id(text)) return std::move(*id);
    return Error{
        cat("must be a job id, as `codex_status` lists them, not `", utf8::excerpt(text, 80), "`")};
  });
}

void refuse(const mcp::CallPtr& call, const codex::Failure& failure) {
  call->finish(mcp::ToolResult::failure(failure.message, name_of(failure.code)));
}

void answer_with_status(const mcp::CallPtr& call, const Result<Job>& job) {
  call->finish(job ? mcp::ToolResult::of(status_report(*job))
                   : mcp::ToolResult::failure(job.error().message, kJobUnavailable));
}

}  // namespace shim::tools::jobs
