#include "soak/soak.h"

#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <csignal>
#include <cstdlib>
#include <list>
#include <set>

#include "base/text.h"
#include "diagnostics/harness/mcp_client.h"
#include "diagnostics/harness/scripted_home.h"
#include "diagnostics/harness/scripted_model.h"
#include "os/detached.h"
#include "os/files.h"
#include "soak/workload.h"
#include "support/places.h"
#include "support/processes.h"
#include "support/waiting.h"

namespace shim::soak {
namespace {

using diagnostics::McpClient;

constexpr std::size_t kAtOnce = 8;
/// More than stay loaded, so that replies meet loaded and unloaded threads.
constexpr std::size_t kRecentThreads = 20;
constexpr Duration kHang = 90s;
constexpr Duration kTimeToDie = 10s;

template <class Outcome>
void require(const Outcome& outcome) {
  if (!outcome) throw std::runtime_error(outcome.error().message);
}

double uptime() {
  const auto text = os::read_file("/proc/uptime");
  require(text);
  return std::stod(*text);
}

/// Two servers share one home and its threads. The one that is measured has its Codex killed,
/// and the second is killed itself.
class Soak {
public:
  explicit Soak(const Options& options) : options_(options), random_(options.seed) {
    require(model_.listen());
    require(home_.configure(model_.url()));
    require(os::make_private_folder(outside_ / "daemons"));
    model_.recording = false;
    model_.otherwise(std::bind_front(&Soak::respond, this));
    measured_ = start_server();
    second_ = start_server();
  }

  Report run() {
    const std::string config = os::file_stamp(home_.config_file);
    report_.warm = run_up_to(options_.calls / 10);
    report_.last = run_up_to(options_.calls);
    for (const auto& file : os::list_folder(outside_)) {
      if (confined_.contains(file.filename()))
        report_fault(report_.wrong, "a sandbox let through ", file.string());
    }
    if (os::file_stamp(home_.config_file) != config)
      report_fault(report_.wrong, "config.toml changed");
    for (auto* server : {measured_.get(), second_.get()}) {
      const auto status = server->close();
      check_log(*server, status && status->success());
    }
    check_bystanders();
    test::poll_until(
        loop_, [&] { return test::processes_in(home_.root).empty(); }, kTimeToDie, 50ms);
    kill_orphans("");
    return report_;
  }

private:
  struct OpenCall {
    Plan plan;
    McpClient* server;
    /// Empty for a call that starts one.
    std::string thread_id;
    bool confined;
    diagnostics::PendingCall call;
    Instant began;
  };

  std::unique_ptr<McpClient> start_server() {
    os::Command command{options_.binary, {"--idle-seconds", "2", "--codex-bin", options_.codex}};
    home_.enter(command);
    command.env["HOME"] = home_.root.string();
    auto server = std::make_unique<McpClient>(loop_);
    server->recording = false;
    server->on_elicitation = [approve = false](const json::value&, rpc::Reply reply) mutable {
      approve = !approve;
      reply(json::object{{"action", approve ? "accept" : "decline"}});
    };
    require(server->start(command));
    require(server->initialize({.capabilities = {{"elicitation", json::object()}}}));
    return server;
  }

  script::Script respond(const diagnostics::ModelRequest& request) {
    const Plan& plan = plans_.at(number_in(request.prompt()));
    if (request.prompt() == plan.prompt() &&
        std::ranges::count(request.user_messages, plan.prompt()) > 1) {
      report_fault(report_.wrong, "call ", plan.number, " was sent twice");
    }
    return plan.respond(request, outside_);
  }

  Footprint run_up_to(std::size_t calls) {
    while (plans_.size() < calls || !open_calls_.empty()) {
      if (plans_.size() < calls && open_calls_.size() < kAtOnce) begin_call();
      test::run_for(loop_, 2ms);
      open_calls_.remove_if([this](const OpenCall& open) { return settle(open); });
    }
    const auto pid = measured_->process().pid();
    test::poll_until(
        loop_, [&] { return test::descendants_of(pid).empty(); }, kHang, 50ms);
    if (!test::descendants_of(pid).empty()) report_fault(report_.hangs, "Codex is never stopped");
    test::run_for(loop_, 1s);
    return {test::process_figure(pid, "status", "VmRSS"),
            os::list_folder(cat("/proc/", pid, "/fd")).size()};
  }

  void begin_call() {
    Plan& plan = plans_.emplace_back(Plan::draw(plans_.size(), random_));
    McpClient& server = random_.percent(20) ? *second_ : *measured_;
    // If a server gets SIGKILL, nothing can end a command that has left its process group.
    plan.leaves_group = &server == measured_.get();
    const std::size_t place = random_.below(kRecentThreads * 3 / 2);
    const std::size_t sandbox = random_.below(3);
    const std::string thread_id = place < threads_.size() ? threads_[place] : "";

    json::object arguments{{"prompt", plan.prompt()}};
    if (plan.timeout)
      arguments["timeout-seconds"] = static_cast<double>(plan.timeout->count()) / 1000;
    if (thread_id.empty()) {
      arguments["sandbox"] =
          std::array{"danger-full-access", "workspace-write", "read-only"}.at(sandbox);
    } else {
      arguments["threadId"] = thread_id;
    }
    open_calls_.push_back({plan, &server, thread_id, sandbox > 0,
                           server.begin(thread_id.empty() ? "codex" : "codex-reply", arguments),
                           loop_.now()});
    if (random_.percent(2)) kill_codex();
    if (random_.percent(1)) kill_second_server();
  }

  void kill_codex() {
    const auto pid =
        test::pid_below(measured_->process().pid(), options_.codex.string() + " app-server");
    if (pid == 0 || ::kill(static_cast<pid_t>(pid), SIGKILL) != 0) return;
    ++report_.codex_kills;
    kill_times_.push_back(uptime());
    // Until the server has noticed, it may still give the dead Codex a call.
    disturbed_until_ = loop_.now() + 1s;
  }

  void kill_second_server() {
    ++report_.server_kills % 2 == 0 ? second_->process().terminate() : second_->process().kill();
    report_.failed += open_calls_.remove_if([this](const OpenCall& open) {
      if (open.server != second_.get()) return false;
      watch_for_orphan(open.plan);
      return true;
    });
    check_log(*second_, true);
    second_ = start_server();
  }

  /// Says whether the call is over.
  bool settle(const OpenCall& open) {
    const auto age = loop_.now() - open.began;
    if (open.call.done()) {
      judge(open, **open.call.result);
    } else if (age > open.plan.cancel_after.value_or(kHang)) {
      open.server->cancel(open.call);
      if (open.plan.cancel_after) ++report_.cancelled;
      if (!open.plan.cancel_after) report_fault(report_.hangs, "call ", open.plan.number, " hangs");
    } else {
      return false;
    }
    watch_for_orphan(open.plan);
    return true;
  }

  void judge(const OpenCall& open, const diagnostics::ToolResult& result) {
    const bool disturbed = open.server == measured_.get() && open.began < disturbed_until_;
    std::string fault = open.plan.fault_in(result, disturbed);
    if (fault.empty() && !open.thread_id.empty() && result.thread_id() != open.thread_id) {
      fault = cat("it ran in ", result.thread_id());
    }
    if (!fault.empty()) {
      return report_fault(report_.wrong, "call ", open.plan.number, " (", open.thread_id,
                          "): ", fault);
    }
    ++(result.is_error ? report_.failed : report_.answered);
    if (!open.thread_id.empty() || result.thread_id().empty()) return;
    if (open.confined) confined_.insert(result.thread_id());
    // A Codex that is killed in a thread's first turn may not have stored the thread.
    if (!(result.is_error && disturbed)) threads_.push_back(result.thread_id());
    if (threads_.size() > kRecentThreads) threads_.pop_front();
  }

  void watch_for_orphan(const Plan& plan) {
    if (!plan.endless()) return;
    watches_.push_back(loop_.after(kTimeToDie, [this, plan] { kill_orphans(plan.sleeper()); }));
  }

  /// Kills and reports the processes with this command line, or all if it is empty.
  void kill_orphans(const std::string& command) {
    for (const auto& process : test::processes_in(home_.root)) {
      if (!command.empty() && process.command != command) continue;
      if (!started_as_codex_was_killed(process.pid))
        report_fault(report_.orphans, "still running: ", process.command);
      ::kill(static_cast<pid_t>(process.pid), SIGKILL);
    }
  }

  /// Codex reports a command only after a moment, and the server spares what it does not know.
  bool started_as_codex_was_killed(std::int64_t pid) const {
    const auto mark = os::mark_of(pid);
    if (!mark) return true;
    // A birth ends with the clock ticks since boot.
    const double started = std::stod(mark->birth.substr(mark->birth.rfind('+') + 1)) /
                           static_cast<double>(::sysconf(_SC_CLK_TCK));
    return std::ranges::any_of(kill_times_,
                               [&](double at) { return std::abs(at - started) < 0.5; });
  }

  /// Every daemon must have outlived all the stops, kills and exits. This then ends them.
  void check_bystanders() {
    const auto running = test::processes_in(outside_);
    for (const auto& file : os::list_folder(outside_ / "daemons")) {
      ++report_.bystanders;
      const auto text = os::read_file(file);
      const std::int64_t pid = text ? std::strtoll(text->c_str(), nullptr, 10) : 0;
      if (std::ranges::count(running, pid, &test::Process::pid) > 0) {
        ::kill(static_cast<pid_t>(pid), SIGKILL);
      } else {
        report_fault(report_.killed_bystanders, "the daemon of call ", file.filename().string(),
                     " was ended");
      }
    }
  }

  void check_log(const McpClient& server, bool ended_well) {
    if (ended_well && server.rubbish.empty() && !contains(server.error_output, "Sanitizer")) return;
    report_fault(report_.crashes, "a server went wrong:\n", join(server.rubbish, "\n"),
                 server.error_output);
  }

  Options options_;
  Random random_;
  os::EventLoop loop_;
  diagnostics::ScriptedModel model_{loop_};
  const diagnostics::ScriptedHome home_{test::homes_folder()};
  const std::filesystem::path outside_ = home_.root / "outside";
  std::unique_ptr<McpClient> measured_;
  std::unique_ptr<McpClient> second_;
  std::deque<Plan> plans_;
  std::list<OpenCall> open_calls_;
  std::deque<std::string> threads_;
  /// The threads that may not write `outside_`.
  std::set<std::string> confined_;
  std::vector<Timer> watches_;
  Instant disturbed_until_;
  /// When Codex was killed, in seconds since boot.
  std::vector<double> kill_times_;
  Report report_;
};

}  // namespace

Report run(const Options& options) { return Soak(options).run(); }

}  // namespace shim::soak
