// Jobs edit one repository while they are cancelled and killed, and are resumed until they are
// done.

#include <algorithm>
#include <array>
#include <csignal>
#include <list>
#include <stdexcept>

#include "base/text.h"
#include "diagnostics/harness/mcp_client.h"
#include "diagnostics/harness/scripted_home.h"
#include "diagnostics/harness/scripted_model.h"
#include "os/files.h"
#include "os/run.h"
#include "os/system.h"
#include "soak/soak.h"
#include "soak/workload.h"
#include "support/places.h"
#include "support/processes.h"
#include "support/waiting.h"

namespace shim::soak {
namespace {

using diagnostics::McpClient;
using diagnostics::ToolResult;

enum class TaskKind { kShared, kChecked, kUndone, kApplied, kDiscarded, kReadOnly };

struct Task {
  std::size_t number = 0;
  TaskKind kind = TaskKind::kShared;
  /// Its job and those that resumed it. An undo takes them off again.
  std::vector<std::string> jobs;
  diagnostics::PendingCall wait;
  std::optional<Instant> fault_at;
  bool disturbed = false;
  bool done = false;

  std::string name() const { return cat("task-", number, "."); }
  bool in_worktree() const { return kind == TaskKind::kApplied || kind == TaskKind::kDiscarded; }
  bool adds_a_line() const { return kind <= TaskKind::kChecked; }
  bool leaves_a_file() const { return adds_a_line() || kind == TaskKind::kApplied; }
};

class JobsSoak {
public:
  JobsSoak(const Options& options, Report& report)
      : options_(options), report_(report), random_(options.seed) {
    if (!model_.listen() || !home_.configure(model_.url()))
      throw std::runtime_error("cannot set up the jobs' home");
    model_.recording = false;
    shell(
        "git init -q && touch log && git add log && git -c user.name=T -c "
        "user.email=t@example.invalid commit -qm Start");
    for (auto& server : servers_) server = start_server();
  }

  void run() {
    const auto index = shell("git ls-files --stage; git for-each-ref");
    while (report_.tasks < options_.calls / 10 || !active_.empty()) {
      if (report_.tasks < options_.calls / 10 && active_.size() < kAtOnce) begin_task();
      test::run_for(loop_, 5ms);
      active_.remove_if([this](Task* task) { return advance(*task); });
      if (loop_.now() < last_step_ + kHang) continue;
      report_fault(report_.hangs, cat("no job has ended for ", kHang / 1s, " s"));
      break;
    }
    check_edits();
    if (shell("git ls-files --stage; git for-each-ref") != index)
      report_fault(report_.wrong, "the index or a ref changed");
    check_leftovers();
  }

private:
  static constexpr std::size_t kAtOnce = 5;
  static constexpr Duration kHang = 120s;

  os::Command in_home(os::Command command) const {
    home_.enter(command);
    command.env["HOME"] = (home_.root / "user").string();
    return command;
  }

  std::string shell(const std::string& script) {
    const auto ended = os::run_to_end(loop_, in_home({"/bin/sh", {"-c", script}}), kHang);
    if (!ended || !ended->status.success()) throw std::runtime_error(cat("cannot run: ", script));
    return ended->output;
  }

  std::unique_ptr<McpClient> start_server() {
    auto server = std::make_unique<McpClient>(loop_);
    server->recording = false;
    if (!server->start(in_home(
            {options_.binary, {"--tools=jobs", "--max-jobs=3", "--codex-bin", options_.codex}})) ||
        !server->initialize()) {
      throw std::runtime_error("cannot start a server");
    }
    return server;
  }

  McpClient& server_of(const Task& task) { return *servers_.at(task.number % servers_.size()); }

  void begin_task() {
    Task& task =
        tasks_.emplace_back(Task{report_.tasks++, static_cast<TaskKind>(random_.below(6))});
    const std::string name = task.name();
    // The log is read, and replaced a moment later, so two jobs at once would lose a line.
    const std::string add_line = cat("grep -qxF ", name, " log || { cp log .new; sleep 0.2; echo ",
                                     name, " >> .new; mv .new log; }; ");
    model_.on(name, {script::Run{cat(task.adds_a_line() ? add_line : "", "echo x > ", name, "txt")},
                     script::Say{name}});
    model_.on(cat("mend ", name), {script::Run{cat("touch ", name, "mended")}, script::Say{name}});
    json::object arguments{{"prompt", name}, {"worktree", task.in_worktree()}};
    if (task.kind == TaskKind::kReadOnly) arguments["sandbox"] = "read-only";
    if (task.kind == TaskKind::kChecked)
      arguments["checks"] = cat("ls ", name, "mended || ! echo 'mend' ", name);
    if (begin_job(task, "codex_start", std::move(arguments))) active_.push_back(&task);
  }

  bool begin_job(Task& task, std::string_view tool, json::object arguments) {
    const auto started = server_of(task).call(tool, std::move(arguments));
    if (started.is_error) {
      report_fault(report_.wrong, cat(task.name(), " ", started.text()));
      return false;
    }
    task.jobs.push_back(started.field("job_id"));
    task.disturbed = false;
    task.fault_at = random_.percent(60) ? std::optional(loop_.now() + Duration(random_.below(2500)))
                                        : std::nullopt;
    begin_wait(task);
    return true;
  }

  void begin_wait(Task& task) {
    task.wait = server_of(task).begin("codex_result",
                                      {{"job_id", task.jobs.back()}, {"wait_seconds", 3600}});
  }

  /// Says whether the task is over.
  bool advance(Task& task) {
    if (task.done) return settle_change(task);
    if (task.fault_at && loop_.now() > *task.fault_at && !task.wait.done()) inject_fault(task);
    if (!task.wait.done()) return false;
    last_step_ = loop_.now();
    const ToolResult result = **task.wait.result;
    task.done = result.field("state") == "done" && result.field("final_message") == task.name();
    if (task.done) return false;
    if (task.disturbed && !result.is_error)
      return !begin_job(task, "codex_rework", {{"job_id", task.jobs.back()}});
    report_fault(report_.wrong, cat(task.name(), " ", result.text()));
    return true;
  }

  void inject_fault(Task& task) {
    ++report_.job_faults;
    task.fault_at.reset();
    const std::size_t fault = random_.below(4);
    task.disturbed = fault != 0;
    if (fault == 0) return replace_server(task);
    if (fault == 1) {
      const auto cancelled = server_of(task).call("codex_cancel", {{"job_id", task.jobs.back()}});
      if (cancelled.is_error) report_fault(report_.wrong, cancelled.text());
      return;
    }
    for (const auto& process : test::processes_in(home_.root)) {
      if (!contains(process.command, "job-worker") || !process.command.ends_with(task.jobs.back()))
        continue;
      const auto pid = fault == 2
                           ? process.pid
                           : test::pid_below(process.pid, options_.codex.string() + " app-server");
      if (pid != 0) ::kill(static_cast<pid_t>(pid), SIGKILL);
    }
  }

  void replace_server(const Task& task) {
    auto& server = servers_.at(task.number % servers_.size());
    check_log(*server);
    server->process().kill();
    server = start_server();
    for (Task* other : active_) {
      if (!other->done && &server_of(*other) == server.get()) begin_wait(*other);
    }
  }

  /// Applies, undoes or discards the change. Says false while another job keeps the tree.
  bool settle_change(Task& task) {
    const auto act = [&](std::string_view action) {
      const auto result =
          server_of(task).call("codex_changes", {{"job_id", task.jobs.back()}, {"action", action}});
      if (result.is_error && result.text().starts_with("No file was changed, because") &&
          !contains(result.text(), "conflict")) {
        return false;
      }
      // A job that was stopped early, or that resumed finished work, may have no change.
      if (result.is_error && !(action == "undo" && has_no_change(result))) {
        report_fault(report_.wrong, cat(task.name(), " ", action, ": ", result.text()));
      }
      return true;
    };
    if (task.kind == TaskKind::kApplied && !act("apply")) return false;
    if (task.in_worktree()) return task.kind == TaskKind::kApplied || act("discard");
    while (task.kind == TaskKind::kUndone && !task.jobs.empty()) {
      if (!act("undo")) return false;
      task.jobs.pop_back();
    }
    return true;
  }

  static bool has_no_change(const ToolResult& result) {
    return contains(result.text(), "changed no file") ||
           contains(result.text(), "No change was saved");
  }

  void check_edits() {
    const std::string log = shell("cat log");
    for (const Task& task : tasks_) {
      const auto lines = std::ranges::count(split(log, '\n'), task.name());
      const auto exists = [&](const char* end) {
        return os::path_exists(home_.project / (task.name() + end));
      };
      if (lines == (task.adds_a_line() ? 1 : 0) && exists("txt") == task.leaves_a_file() &&
          exists("mended") == (task.kind == TaskKind::kChecked)) {
        continue;
      }
      report_fault(report_.lost_edits,
                   cat(task.name(), " of kind ", static_cast<int>(task.kind), " has ", lines,
                       " lines in the log, and ", exists("txt") ? "a" : "no", " file"));
    }
  }

  void check_log(const McpClient& server) {
    if (server.exit_status || !server.rubbish.empty() ||
        contains(server.error_output, "Sanitizer")) {
      report_fault(report_.crashes, cat("a server went wrong:\n", server.error_output));
    }
  }

  void check_leftovers() {
    for (const auto& server : servers_) {
      check_log(*server);
      server->close();
    }
    test::poll_until(
        loop_, [&] { return test::processes_in(home_.root).empty(); }, 10s, 50ms);
    for (const auto& process : test::processes_in(home_.root)) {
      report_fault(report_.orphans, cat("still running: ", process.command));
      ::kill(static_cast<pid_t>(process.pid), SIGKILL);
    }
    for (const auto& job : os::list_folder(home_.codex_home / "mcp-shim/jobs/all")) {
      const auto log = os::read_file(job / "worker.log");
      if (log && (contains(*log, "Sanitizer") || contains(*log, "terminate called")))
        report_fault(report_.crashes, *log);
    }
  }

  const Options& options_;
  Report& report_;
  Random random_;
  os::EventLoop loop_;
  diagnostics::ScriptedModel model_{loop_};
  const diagnostics::ScriptedHome home_{test::homes_folder()};
  std::array<std::unique_ptr<McpClient>, 2> servers_;
  std::list<Task> tasks_;
  std::list<Task*> active_;
  Instant last_step_ = loop_.now();
};

}  // namespace

void run_jobs(const Options& options, Report& report) { JobsSoak(options, report).run(); }

}  // namespace shim::soak
