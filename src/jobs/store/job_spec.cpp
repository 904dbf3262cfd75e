#include "jobs/store/job_spec.h"

#include "base/scrub.h"

namespace shim::jobs {

bool decode(const json::value& value, JobSpec& out, const Path& path) {
  const ObjectReader in(value, path);
  std::int64_t timeout = 0;
  const bool read =
      in && in.required("title", out.title) && in.required("text", out.text) &&
      in.optional("objective", out.objective) && in.optional("token_budget", out.token_budget) &&
      in.optional("thread_id", out.thread_id) && in.optional("cwd", out.cwd) &&
      in.optional("sandbox", out.sandbox) && in.optional("model", out.model) &&
      in.optional("effort", out.effort) && in.optional("checks", out.checks) &&
      in.optional("network", out.network) && in.optional("worktree", out.worktree) &&
      in.optional("resumes_after", out.resumes_after) && in.optional("tree", out.tree) &&
      in.optional("skip_git_check", out.skip_git_check) && in.required("timeout_ms", timeout) &&
      in.optional("ceiling", out.ceiling) && in.required("warnings", out.warnings) &&
      in.required("launch_flags", out.launch_flags);
  out.timeout = Duration(timeout);
  return read;
}

void encode(const JobSpec& spec, json::value& out) {
  ObjectWriter(out)
      .put("title", spec.title)
      .put("text", spec.text)
      .put("objective", spec.objective)
      .put("token_budget", spec.token_budget)
      .put("thread_id", spec.thread_id)
      .put("cwd", spec.cwd)
      .put("sandbox", spec.sandbox)
      .put("model", spec.model)
      .put("effort", spec.effort)
      .put("checks", spec.checks)
      .put("network", spec.network)
      .put("worktree", spec.worktree)
      .put("resumes_after", spec.resumes_after)
      .put("tree", spec.tree)
      .put("skip_git_check", spec.skip_git_check)
      .put("timeout_ms", std::int64_t{spec.timeout.count()})
      .put("warnings", spec.warnings)
      .put("ceiling", spec.ceiling)
      .put("launch_flags", spec.launch_flags);
}

std::string title_from(std::string_view text) { return quote_line(text, 100); }

}  // namespace shim::jobs
