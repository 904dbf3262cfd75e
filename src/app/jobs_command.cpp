#include <algorithm>
#include <array>

#include "app/command.h"
#include "app/output.h"
#include "base/log.h"
#include "base/scrub.h"
#include "jobs/client/change_client.h"
#include "jobs/client/job_client.h"
#include "jobs/client/lookup.h"
#include "jobs/client/report.h"
#include "jobs/client/terminal_text.h"
#include "os/await.h"
#include "os/files.h"
#include "os/streams.h"
#include "tools/jobs/job_tools.h"

namespace shim::app {
namespace {

using jobs::Job;

/// One run of the `jobs` command. Each action takes a job's id, and gives the exit code.
class JobsCommand {
public:
  JobsCommand(const CommandLine& line, const Options& options)
      : client_(loop_, options.home()),
        changes_(loop_, client_.store()),
        all_(line.has("all")),
        json_(line.has("json")),
        cwd_(options.cwd) {}

  std::vector<std::string> listed_ids() {
    return all_ ? store().ids_of("") : jobs::ids_around(store(), cwd_);
  }

  Result<std::string> find(std::string_view prefix) {
    if (auto id = jobs::parse_job_id(prefix)) return std::move(*id);
    return jobs::id_with_prefix(store().ids_of(""), prefix);
  }

  int list() {
    constexpr std::size_t kMostRows = 200;
    const auto found = store().list(listed_ids(), kMostRows);
    if (json_) return print(to_pretty_json(jobs::list_report(found)));
    if (found.jobs.empty())
      return print(all_ ? "No jobs.\n" : "No jobs in this directory. Try --all.\n");
    return print(jobs::job_table(found));
  }

  int show(const std::string& id) { return print_job(store().read(id), true); }

  int cancel(const std::string& id) {
    const auto job = os::await<Result<Job>>(loop_, [&](auto done) { client_.cancel(id, done); });
    if (!job) return fail(job.error().message);
    return print(json_ ? to_pretty_json(jobs::status_report(*job))
                       : cat(id, "  ", name_of(job->state), "\n"));
  }

  int wait(const std::string& id) {
    const auto job =
        os::await<Result<Job>>(loop_, [&](auto done) { client_.await_end(id, kForEver, done); });
    return print_job(job, false) == 0 ? exit_code_of(job->state) : 1;
  }

  int watch(const std::string& id) {
    auto job = store().read(id);
    if (!job) return fail(job.error().message);
    const bool colour = prints_in_colour();
    if (!json_) print(cat(id, "  ", job->title, "\n"));
    jobs::TranscriptReader reader(store().files(id).transcript());
    bool has_entries = false;
    const auto print_new = [&] {
      for (const auto& entry : reader.read_new()) {
        has_entries = true;
        const json::object line{{"time", jobs::iso_time(entry.time)}, {"text", entry.text}};
        if (print(json_ ? to_json(line) + '\n' : jobs::transcript_text(entry, colour)) != 0)
          return false;
      }
      return true;
    };
    while (job && !job->ended()) {
      if (!print_new()) return 1;
      job = os::await<Result<Job>>(loop_, [&](auto done) { client_.await_end(id, 200ms, done); });
    }
    if (!job) return fail(job.error().message);
    print_new();
    // A job of format 1 has only the tail of its transcript, with no times.
    if (!has_entries && !json_) print(cat(join(job->transcript, "\n"), "\n"));
    const auto output = output_of(*job);
    print(json_ ? to_json(report_of(*job, output)) + '\n'
                : jobs::ending_text(*job, output, colour));
    return exit_code_of(job->state);
  }

  int diff(const std::string& id) {
    auto job = store().read(id);
    if (!job) return fail(job.error().message);
    if (!job->ended())
      return fail(
          cat("The job is still ", name_of(job->state), ". Its diff is saved when it ends."));
    const auto saved = output_of(*job).diff;
    if (!saved)
      return fail(
          "No diff was saved for this job. A job needs a git repository for that, and the right "
          "to write.");
    if (json_) return print(to_pretty_json(jobs::change_report(id, "diff", *saved)));
    for (const auto& warning : saved->warnings) log(warning);
    const auto patch = saved->patch_file ? os::read_file(*saved->patch_file) : std::string();
    if (!patch) return fail(patch.error().message);
    // The model wrote these lines, so they must not drive a terminal. A pipe gets the exact bytes.
    return print(os::is_terminal(os::Stream::kOutput) ? without_ansi(*patch) : *patch);
  }

  int apply(const std::string& id) {
    return change(id, jobs::ChangeAction::kApply, "apply", "Applied");
  }
  int undo(const std::string& id) {
    return change(id, jobs::ChangeAction::kUndo, "undo", "Took back");
  }
  int discard(const std::string& id) {
    return change(id, jobs::ChangeAction::kDiscard, "discard", "");
  }

private:
  static constexpr Duration kForEver = std::chrono::years(10);

  static int exit_code_of(jobs::State state) {
    // 1 and 2 say that this command failed, so `incomplete` is 3, and the other ends follow it.
    const int after_done = static_cast<int>(state) - static_cast<int>(jobs::State::kDone);
    return after_done == 0 ? 0 : kWrongUsage + after_done;
  }

  jobs::JobStore& store() { return client_.store(); }

  int change(const std::string& id, jobs::ChangeAction action, std::string_view name,
             std::string_view verb) {
    const auto diff =
        os::await<Result<jobs::Diff>>(loop_, [&](auto done) { changes_.act(id, action, done); });
    if (!diff) return fail(diff.error().message);
    if (json_) return print(to_pretty_json(jobs::change_report(id, name, *diff)));
    return print(verb.empty() ? "Removed the worktree.\n" : jobs::change_text(verb, *diff));
  }

  jobs::JobOutput output_of(Job& job) {
    os::await<bool>(loop_,
                    [&](auto done) { changes_.save_if_needed(job, [done] { done(true); }); });
    auto output = store().output_of(job);
    return output ? std::move(*output) : jobs::JobOutput();
  }

  json::object report_of(const Job& job, const jobs::JobOutput& output) {
    if (!job.ended() || job.unsaved) return jobs::status_report(job);
    return tools::jobs::result_of(store(), job, output);
  }

  int print_job(Result<Job> job, bool with_transcript) {
    if (!job) return fail(job.error().message);
    const auto output = output_of(*job);
    return print(json_ ? to_pretty_json(report_of(*job, output))
                       : jobs::job_page(*job, output, with_transcript));
  }

  os::EventLoop loop_;
  jobs::JobClient client_;
  jobs::ChangeClient changes_;
  bool all_;
  bool json_;
  std::filesystem::path cwd_;
};

struct JobAction {
  std::string_view name;
  int (JobsCommand::*run)(const std::string& id);
  /// Whether the action takes this directory's newest job when it is given no id.
  bool has_default = false;
};

constexpr std::array kJobActions{
    JobAction{"show", &JobsCommand::show},       JobAction{"watch", &JobsCommand::watch, true},
    JobAction{"wait", &JobsCommand::wait, true}, JobAction{"cancel", &JobsCommand::cancel},
    JobAction{"diff", &JobsCommand::diff, true}, JobAction{"apply", &JobsCommand::apply},
    JobAction{"undo", &JobsCommand::undo},       JobAction{"discard", &JobsCommand::discard},
};

int run_jobs(const CommandLine& line, const Options& options) {
  const std::string name = line.operands.empty() ? "list" : lower(line.operands.front());
  const bool has_id = line.operands.size() > 1;
  JobsCommand command(line, options);
  if (name == "list") return has_id ? wrong_usage("`jobs list` takes no job id") : command.list();

  const auto* action = std::ranges::find(kJobActions, name, &JobAction::name);
  if (action == kJobActions.end()) {
    std::string names = "list";
    for (const auto& each : kJobActions) names += cat(", ", each.name);
    return wrong_usage(cat("`jobs` takes one of ", names, "; not `", quote_line(name, 80), "`"));
  }
  if (!has_id && !action->has_default) {
    return wrong_usage(cat("`jobs ", name, "` needs a job id, as `jobs list` shows them"));
  }
  Result<std::string> id = Error{"No jobs in this directory. Give a job's id."};
  if (has_id) {
    id = command.find(line.operands.back());
  } else if (const auto ids = command.listed_ids(); !ids.empty()) {
    id = ids.back();
  }
  return id ? (command.*action->run)(*id) : fail(id.error().message);
}

}  // namespace

Command jobs_command() {
  const Flags own{{"all", "", "", "List the jobs of every directory"},
                  {"cd", "C", "DIR", "List the jobs of this directory"},
                  {"json", "", "", "Print JSON, as the tools give it"},
                  isolated_home_flag()};
  return {
      .name = "jobs",
      .usage = "[list | show | watch | wait | cancel | diff | apply | undo | discard] [ID] [FLAGS]",
      .about = "List this project's background jobs, or act on one. The start of an id is enough",
      .flags = own,
      .most_operands = 2,
      .run = run_jobs};
}

}  // namespace shim::app
