#include "jobs/client/report.h"

#include "base/text.h"
#include "base/utf8.h"
#include "jobs/text/handoff.h"

namespace shim::jobs {
namespace {

json::object summary_of(const Job& job) {
  json::object summary;
  summary["job_id"] = job.id;
  summary["state"] = name_of(job.state);
  summary["thread_id"] = encoded(job.thread_id);
  summary["title"] = job.title;
  summary["cwd"] = encoded(job.cwd);
  summary["turns"] = job.turns;
  summary["started_at"] = iso_time(job.started_at);
  summary["ended_at"] = job.ended() ? json::value(iso_time(job.updated_at)) : json::value();
  return summary;
}

json::object handoff_report(const Handoff& handoff, bool outdated, bool wanted) {
  json::array missing;
  json::object sections;
  for (std::size_t i = 0; i < handoff.size(); ++i) {
    if (const auto& text = handoff.at(i)) {
      sections[kSectionTitles.at(i)] = utf8::excerpt(*text, kLongestFinalMessage);
    } else {
      missing.emplace_back(kSectionTitles.at(i));
    }
  }
  json::object report{{"valid", missing.empty() && !outdated}, {"outdated", outdated}};
  if (!wanted && !missing.empty()) {
    report["valid"] = nullptr;
    missing.clear();
  }
  report["missing"] = std::move(missing);
  report["sections"] = std::move(sections);
  return report;
}

void keep_first_files(std::vector<std::string>& files, std::vector<std::string>& warnings) {
  if (files.size() <= kMostChangedFiles) return;
  warnings.push_back(
      cat("`changed_files` holds the first ", kMostChangedFiles, " of ", files.size(), "."));
  files.resize(kMostChangedFiles);
}

void add_counts_and_patch(const std::optional<Diff>& diff, json::object& report) {
  report["lines_added"] = diff ? json::value(diff->lines_added) : json::value();
  report["lines_removed"] = diff ? json::value(diff->lines_removed) : json::value();
  report["diff_file"] = diff ? encoded(diff->patch_file) : json::value();
}

}  // namespace

json::object status_report(const Job& job) {
  json::object report = summary_of(job);
  report["waiting_for"] = encoded(job.waiting_for);
  report["worktree"] = encoded(job.worktree);
  report["undone"] = job.undone;
  report["model"] = encoded(job.model);
  if (job.effort) report["effort"] = *job.effort;
  report["goal"] = encoded(job.goal);
  report["usage"] = encoded(job.usage);
  report["error"] = encoded(job.error);
  report["error_code"] = encoded(job.error_code);
  report["warnings"] = encoded(job.warnings);
  report["transcript_tail"] = encoded(job.transcript);
  return report;
}

json::object result_report(Job job, JobOutput output) {
  const std::string& message = output.final_message;
  keep_first_files(output.changed_files, job.warnings);
  json::object report = status_report(job);
  report["final_message"] = message;
  report["checks"] = encoded(output.checks);
  report["changed_files"] = encoded(output.changed_files);
  if (!output.images.empty()) report["images"] = encoded(output.images);
  add_counts_and_patch(output.diff, report);
  report["handoff"] = handoff_report(read_handoff(output.report.value_or(message)),
                                     output.report_outdated, output.report_wanted);
  return report;
}

json::object change_report(std::string_view id, std::string_view action, Diff diff) {
  keep_first_files(diff.files, diff.warnings);
  json::object report{{"job_id", id}, {"action", action}};
  report["changed_files"] = encoded(diff.files);
  add_counts_and_patch(diff, report);
  report["warnings"] = encoded(diff.warnings);
  return report;
}

json::object list_report(const JobList& list, const std::optional<std::vector<Job>>& ended) {
  json::object report;
  if (ended) {
    auto& summaries = report["ended"].emplace_array();
    for (const auto& job : *ended) summaries.push_back(summary_of(job));
  }
  report["total"] = list.total;
  auto& jobs = report["jobs"].emplace_array();
  for (const auto& job : list.jobs) jobs.push_back(summary_of(job));
  return report;
}

}  // namespace shim::jobs
