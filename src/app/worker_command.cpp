#include "app/worker_command.h"

#include "app/command.h"
#include "app/output.h"
#include "app/services.h"
#include "base/text.h"
#include "jobs/store/change_log.h"
#include "jobs/worker/request.h"
#include "jobs/worker/worker.h"
#include "os/system.h"

namespace shim::app {
namespace {

constexpr std::string_view kWorkerWord = "job-worker";

/// The worker reads the server's flags as the server did, in the same directory and environment,
/// so a new flag needs nothing here.
Result<Options> server_options(const jobs::JobSpec& spec) {
  CommandLine line;
  for (const auto& flag : spec.launch_flags) {
    const auto equals = flag.find('=');
    line.flags.push_back({flag.substr(0, equals), flag.substr(equals + 1)});
  }
  auto options = read_options(line);
  if (options) options->events = false;
  return options;
}

Result<os::Command> codex_command(os::EventLoop& loop, const Options& options) {
  const auto codex = runner_options(loop, options).codex;
  auto found = codex.locate();
  if (!found) return found.error();
  if (codex.home) found->command.env["CODEX_HOME"] = codex.home->string();
  return std::move(found->command);
}

/// Under `--max-sandbox`, a job may write in its worktree if it could write in the original.
void allow_worktree(os::EventLoop& loop, const jobs::Worker& worker, const jobs::JobStore& store,
                    Options& options) {
  const auto worktree = worker.worktree();
  if (!worktree || !options.ceiling) return;
  const jobs::JobSpec& spec = worker.spec();
  const auto cwd = jobs::writable_directory(spec, runner_options(loop, options).defaults);
  if (cwd && options.ceiling->mode_in(jobs::original_of(store, *cwd)) !=
                 protocol::SandboxMode::kReadOnly) {
    options.ceiling->roots.emplace_back(*worktree);
  }
}

int work(const CommandLine& line, const Options& /*own*/) {
  const auto id = line.operands.size() == 2 ? jobs::parse_job_id(line.operands[1]) : std::nullopt;
  if (!id) return wrong_usage(cat("`", kWorkerWord, "` is started by the jobs toolset alone"));
  os::EventLoop loop;
  jobs::JobStore store(line.operands[0]);
  const auto taken = jobs::Worker::take_over(loop, store, *id);
  if (!taken) return fail(taken.error().message);
  jobs::Worker& worker = **taken;
  auto options = server_options(worker.spec());
  if (!options) {
    worker.fail({codex::ErrorCode::kBadArguments,
                 cat("The server's flags no longer hold: ", options.error().message)});
    return 1;
  }

  allow_worktree(loop, worker, store, *options);
  Services services(loop, *options, Services::Role::kJobWorker);
  codex::TurnRunner& runner = services.runner();
  services.watch_drift_for(worker.spec().objective ? "codex_implement" : "codex_start");
  worker.run(
      runner, [&] { return codex_command(loop, *options); }, options->max_jobs);
  loop.run_until([&] { return worker.over(); });
  services.shut_down();
  worker.finish();
  loop.run_until([&] { return worker.saved(); });
  jobs::expire_worktrees(loop, store, jobs::wall_time());
  return 0;
}

}  // namespace

tools::jobs::WorkerLaunch worker_launch(const Options& options) {
  tools::jobs::WorkerLaunch launch{
      .command = {.program = os::own_executable(), .args = {std::string(kWorkerWord)}}};
  for (const auto& flag : options.given) launch.flags.push_back(cat(flag.name, "=", flag.value));
  return launch;
}

Command worker_command() { return {.name = kWorkerWord, .most_operands = 2, .run = work}; }

}  // namespace shim::app
