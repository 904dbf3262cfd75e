#include "opencode/tasks/ending.h"

#include <algorithm>

#include "base/log.h"
#include "base/text.h"
#include "opencode/tasks/refusals.h"

namespace shim::opencode {
namespace {

using Messages = std::vector<Message>;

constexpr std::size_t kMostRefusals = 20;

void save_when_possible(Project& project, const std::string& task_id) {
  const auto save = [&project, task_id](const Done<bool>& saved) {
    project.locks.holding(Locks::Name::kRecords, saved, [&project, task_id](const auto& unlock) {
      unlock(project.records.save_held_ending(task_id));
    });
  };
  poll_until(project.loop, {1s}, save, [](const OrFailure<bool>& /*nobody waits*/) {});
}

const Message* find_message(const Messages& messages, const std::string& id) {
  const auto found = std::ranges::find(messages, id, &Message::id);
  return found == messages.end() ? nullptr : &*found;
}

std::vector<std::string> refusal_warnings(const Ending& ending, const Messages& messages) {
  std::vector<std::string> warnings;
  for (const MessageRef& refused : ending.refusals) {
    const Message* reply = find_message(messages, refused.id);
    for (auto& warning :
         reply != nullptr
             ? refusals_in(*reply)
             : std::vector<std::string>{
                   "A tool call was refused, of which OpenCode no longer has a record."}) {
      if (std::ranges::count(warnings, warning) == 0) warnings.push_back(std::move(warning));
    }
  }
  if (const auto count = warnings.size(); count > kMostRefusals) {
    warnings.resize(kMostRefusals);
    warnings.push_back(cat("In all, ", count, " different tool calls were refused."));
  }
  if (ending.refusals_partial)
    warnings.emplace_back("The task was too long to check all of it for refused tool calls.");
  return warnings;
}

OrFailure<TaskReport> report_from(const TaskRecord& task, const Ending& ending,
                                  const Messages& messages) {
  TaskReport report{task, ending.status};
  std::string text;
  std::string_view separator;
  for (const auto& id : ending.message_ids) {
    const Message* found = find_message(messages, id);
    if (found == nullptr) {
      return Failure{ErrorCode::kSessionNotFound,
                     cat("The task's status is `", name_of(ending.status),
                         "`, but OpenCode no longer has its messages.")};
    }
    const Message& message = *found;
    if (message.kind == Message::Kind::kReply && !message.text.empty()) {
      text.append(separator).append(message.text);
      separator = message.is_cut() ? "" : "\n\n";
    }
    if (!message.error.empty() && ending.status != Status::kCompleted) report.error = message.error;
  }
  report.warnings = refusal_warnings(ending, messages);
  if (ending.status == Status::kCompleted && trim(text).empty()) {
    report.warnings.emplace_back(
        "The model ended its turn without an answer. Check whether the work was done.");
  }
  if (ending.status == Status::kCompleted || !text.empty()) report.output = std::move(text);
  if (!ending.cause.empty()) report.error = ending.cause;
  return report;
}

}  // namespace

void record_ending(Project& project, const std::string& task_id, const Ending& ending,
                   const Done<TaskRecord>& done) {
  project.locks.holding(Locks::Name::kRecords, done, [=, &project](const Done<TaskRecord>& unlock) {
    auto task = project.records.task(task_id);
    if (!task || task->ending) return unlock(std::move(task));
    task->ending = ending;
    if (const auto saved = project.records.save(*task); !saved) {
      log("the end of ", task_id,
          " is kept in memory until it can be written: ", saved.error().message);
      project.records.hold_ending(task_id, ending);
      save_when_possible(project, task_id);
    }
    unlock(std::move(task));
  });
}

void report_ending(Project& project, const TaskRecord& task, const Ending& ending, Messages known,
                   const Done<TaskReport>& done) {
  std::vector<MessageRef> lacking = ending.refusals;
  for (const auto& id : ending.message_ids) lacking.push_back({task.session_id, id});
  std::erase_if(lacking,
                [&](const MessageRef& one) { return find_message(known, one.id) != nullptr; });
  if (lacking.empty()) return done(report_from(task, ending, known));

  const auto messages = std::make_shared<Messages>(std::move(known));
  project.supervisor.ensure(then(done, [=](const ServerPtr& server) {
    const auto fetch = [server, messages](const MessageRef& wanted, const Done<>& next) {
      server->dialect().message(wanted.session_id, wanted.id,
                                then(next, [messages, next](std::optional<Message> message) {
                                  if (message) messages->push_back(std::move(*message));
                                  next({});
                                }));
    };
    std::vector<Step> steps;
    steps.reserve(lacking.size());
    for (const MessageRef& wanted : lacking) steps.emplace_back(std::bind_front(fetch, wanted));
    in_sequence(std::move(steps), then(done, [=] { done(report_from(task, ending, *messages)); }));
  }));
}

}  // namespace shim::opencode
