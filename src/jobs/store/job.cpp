#include "jobs/store/job.h"

#include <algorithm>
#include <array>

namespace shim::jobs {
namespace {

constexpr std::array<std::string_view, 8> kStateNames{
    "queued", "starting", "running", "done", "incomplete", "error", "timeout", "cancelled"};

bool read_usage(const ObjectReader& in, codex::Usage& out) {
  std::map<std::string, std::int64_t> counts;
  if (!in.optional("usage", counts)) return false;
  for (const auto& [name, count] : codex::kUsageCounts) out.*count = counts[std::string(name)];
  return true;
}

}  // namespace

std::string_view name_of(State state) { return kStateNames.at(static_cast<std::size_t>(state)); }

static bool decode(const json::value& value, State& out, const Path& path) {
  std::string name;
  if (!shim::decode(value, name, path)) return false;
  const auto position = std::ranges::find(kStateNames, name) - kStateNames.begin();
  out = static_cast<State>(position);
  return position < std::ssize(kStateNames) || path.fail("is not a state");
}

static bool decode(const json::value& value, GoalProgress& out, const Path& path) {
  const ObjectReader in(value, path);
  return in && in.required("status", out.status) && in.required("tokens_used", out.tokens_used) &&
         in.optional("token_budget", out.token_budget);
}

void encode(const GoalProgress& goal, json::value& out) {
  ObjectWriter(out)
      .put("status", goal.status)
      .put("tokens_used", goal.tokens_used)
      .put("token_budget", encoded(goal.token_budget));
}

bool decode(const json::value& value, Job& out, const Path& path) {
  const ObjectReader in(value, path);
  return in && in.required("id", out.id) && in.required("title", out.title) &&
         in.required("state", out.state) && in.optional("waiting_for", out.waiting_for) &&
         in.optional("thread_id", out.thread_id) && in.optional("cwd", out.cwd) &&
         in.optional("worktree", out.worktree) && in.optional("model", out.model) &&
         in.optional("effort", out.effort) && in.optional("goal", out.goal) &&
         in.required("turns", out.turns) && read_usage(in, out.usage) &&
         read_time(in, "started_at", out.started_at) &&
         read_time(in, "updated_at", out.updated_at) && in.optional("error", out.error) &&
         in.optional("error_code", out.error_code) && in.optional("warnings", out.warnings) &&
         in.optional("transcript", out.transcript);
}

void encode(const Job& job, json::value& out) {
  ObjectWriter(out)
      .put("id", job.id)
      .put("title", job.title)
      .put("state", name_of(job.state))
      .put("waiting_for", job.waiting_for)
      .put("thread_id", job.thread_id)
      .put("cwd", job.cwd)
      .put("worktree", job.worktree)
      .put("model", job.model)
      .put("effort", job.effort)
      .put("goal", job.goal)
      .put("turns", job.turns)
      .put("usage", job.usage)
      .put("started_at", count_of(job.started_at))
      .put("updated_at", count_of(job.updated_at))
      .put("error", job.error)
      .put("error_code", job.error_code)
      .put("warnings", job.warnings)
      .put("transcript", job.transcript);
}

static bool decode(const json::value& value, CheckResult& out, const Path& path) {
  const ObjectReader in(value, path);
  return in && in.required("command", out.command) && in.optional("exit_code", out.exit_code) &&
         in.required("output_tail", out.output_tail);
}

void encode(const CheckResult& check, json::value& out) {
  ObjectWriter(out)
      .put("command", check.command)
      .put("exit_code", encoded(check.exit_code))
      .put("output_tail", check.output_tail);
}

bool decode(const json::value& value, Diff& out, const Path& path) {
  const ObjectReader in(value, path);
  return in && in.required("files", out.files) && in.required("lines_added", out.lines_added) &&
         in.required("lines_removed", out.lines_removed) &&
         in.optional("patch_file", out.patch_file) && in.required("warnings", out.warnings) &&
         in.required("changed_later", out.changed_later);
}

void encode(const Diff& diff, json::value& out) {
  ObjectWriter(out)
      .put("files", diff.files)
      .put("lines_added", diff.lines_added)
      .put("lines_removed", diff.lines_removed)
      .put("patch_file", diff.patch_file)
      .put("warnings", diff.warnings)
      .put("changed_later", diff.changed_later);
}

bool decode(const json::value& value, JobOutput& out, const Path& path) {
  const ObjectReader in(value, path);
  return in && in.required("final_message", out.final_message) &&
         in.required("changed_files", out.changed_files) && in.optional("report", out.report) &&
         in.optional("checks", out.checks) && in.optional("report_outdated", out.report_outdated) &&
         in.optional("images", out.images);
}

void encode(const JobOutput& output, json::value& out) {
  ObjectWriter(out)
      .put("final_message", output.final_message)
      .put("changed_files", output.changed_files)
      .put("report", output.report)
      .put("checks", output.checks)
      .put("report_outdated", output.report_outdated)
      .put("images", output.images);
}

}  // namespace shim::jobs
