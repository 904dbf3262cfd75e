#include "property/simulated_codex.h"

#include "support/checks.h"

namespace shim::test {
namespace {

std::string thread_json(const std::string& id, const std::string& parent) {
  return cat(R"("thread":{"id":")", id, R"(","sessionId":")", id, R"(","parentThreadId":)",
             parent.empty() ? "null" : cat("\"", parent, "\""),
             R"(,"cliVersion":"0.177.4","createdAt":0,"updatedAt":0,"cwd":"/","ephemeral":false,)"
             R"("modelProvider":"p","preview":"","projectId":null,"source":"vscode",)"
             R"("status":{"type":"idle"},"turns":[]})");
}

std::string turn_json(const std::string& id, std::string_view status, std::string_view items = "") {
  return cat(R"("turn":{"id":")", id, R"(","status":")", status, R"(","items":[)", items, "]}");
}

std::string message_json(std::string_view text) {
  return cat(R"({"type":"agentMessage","id":"m","text":")", text, R"("})");
}

std::string text_at(const json::value& message, std::string_view pointer) {
  boost::system::error_code absent;
  const auto* found = message.find_pointer(pointer, absent);
  return found == nullptr ? "" : std::string(found->as_string());
}

}  // namespace

SimulatedCodex::SimulatedCodex(World& world, Handlers handlers)
    : world_(world), handlers_(std::move(handlers)), wire_(world.wires.emplace_back()) {
  if (++world_.living_servers > 1) world_.violations.emplace_back("two servers at once");
}

void SimulatedCodex::send(std::string line) {
  if (exited_) return;
  wire_.sent.push_back(must(parse_json(line)));
  soon(input_line_, [this, index = wire_.sent.size() - 1] {
    if (world_.faulty && world_.below(150) == 0) exit({.code = 1});
    if (world_.faulty && world_.below(400) == 0) frozen_ = true;
    if (!frozen_ && !exited_) handle(json::value(wire_.sent[index]));
  });
}

void SimulatedCodex::close_input() {
  soon(input_line_, [this] {
    if (!frozen_) exit({});
  });
}

void SimulatedCodex::exit(os::ExitStatus status) {
  if (std::exchange(exited_, true)) return;
  threads_.clear();
  world_.at_work.clear();
  soon(output_line_, [this, status] {
    --world_.living_servers;
    handlers_.on_exit(status);
  });
}

void SimulatedCodex::handle(const json::value& message) {
  const std::string method = text_at(message, "/method");
  const std::string id = text_at(message, "/params/threadId");
  if (method.empty()) {
    const auto [thread, turn] = approvals_.at(message.at("id").as_int64());
    if (threads_.contains(thread) && threads_[thread].turn == turn) take_step(thread);
  } else if (method == "initialize") {
    answer(message,
           R"("userAgent":"x/0.177.4","codexHome":"/","platformFamily":"","platformOs":"")");
  } else if (method == "account/read") {
    answer(message, R"("requiresOpenaiAuth":false)");
  } else if (method == "config/read") {
    answer(message, R"("config":{},"origins":{})");
  } else if (method == "thread/loaded/list") {
    json::array ids;
    for (const auto& entry : threads_) ids.emplace_back(entry.first);
    answer(message, cat(R"("data":)", to_json(ids)));
  } else if (method.ends_with("/start") && world_.faulty && world_.chance(10)) {
    refuse(message, "Server overloaded; retry later.", -32001);
  } else if (method == "thread/start") {
    open(message, new_id());
  } else if (method == "thread/resume") {
    world_.histories.contains(id) ? open(message, id) : refuse(message, "no rollout found");
  } else if (threads_.contains(id)) {
    handle_in_thread(message, id);
  } else if (method == "thread/unsubscribe") {
    answer(message, R"("status":"notLoaded")");
  } else if (method != "initialized") {
    refuse(message, cat("thread not found: ", id));
  }
}

void SimulatedCodex::open(const json::value& message, const std::string& id) {
  if (threads_.contains(id)) world_.violations.push_back(cat("resumed while loaded: ", id));
  Thread& thread = threads_[id];
  thread.writable = text_at(message, "/params/sandbox") != "read-only";
  answer(message, cat(thread_json(id, ""), R"(,"sandbox":{"type":")",
                      thread.writable ? "dangerFullAccess" : "readOnly",
                      R"("},"approvalPolicy":"on-request","approvalsReviewer":"user","cwd":"/",)"
                      R"("model":"m","modelProvider":"p")"));
}

void SimulatedCodex::handle_in_thread(const json::value& message, const std::string& id) {
  const std::string method = text_at(message, "/method");
  Thread& thread = threads_[id];
  if (method == "thread/read") {
    answer(message, thread_json(id, thread.parent));
  } else if (method == "thread/unsubscribe") {
    answer(message, R"("status":"unsubscribed")");
    thread.subscribed = false;
    close_if_unused(id);
  } else if (method == "turn/interrupt") {
    const std::string turn = text_at(message, "/params/turnId");
    if (!turn.empty() && !(thread.started && turn == thread.turn))
      return refuse(message, "no active turn");
    answer(message, "");
    if (!thread.turn.empty()) end_turn(id, "interrupted");
  } else {
    const std::string prompt = text_at(message, "/params/input/0/text");
    if (thread.writable || !thread.subscribed || !thread.turn.empty()) {
      return world_.violations.push_back(cat("the thread is unfit for ", prompt));
    }
    world_.histories[id].push_back(prompt);
    begin_turn(id, prompt);
    answer(message, turn_json(thread.turn, "inProgress"));
  }
}

void SimulatedCodex::begin_turn(const std::string& id, const std::string& prompt) {
  Thread& thread = threads_[id];
  thread.prompt = prompt;
  thread.turn = new_id();
  world_.at_work.insert(prompt);
  thread.step = world_.clock.after(Duration(world_.below(30)), [this, id, &thread] {
    thread.started = true;
    tell(id, "turn/started", turn_json(thread.turn, "inProgress"));
    take_step(id);
  });
}

void SimulatedCodex::take_step(const std::string& id) {
  Thread& thread = threads_[id];
  const auto item = [this, id](std::string_view turn, std::string_view content) {
    tell(id, "item/completed",
         cat(R"("turnId":")", turn, R"(","completedAtMs":0,"item":)", content));
  };
  thread.step = world_.clock.after(Duration(world_.below(60)), [this, id, &thread, item] {
    const int what = world_.below(100);
    if (frozen_) return;
    if (what < 30) return end_turn(id, what < 5 ? "failed" : "completed");
    if (what < 40) {
      const auto number = static_cast<std::int64_t>(approvals_.size());
      approvals_[number] = {id, thread.turn};
      return emit(cat(R"({"id":)", number, R"(,"method":"item/commandExecution/requestApproval",)",
                      R"("params":{"itemId":"c","startedAtMs":0,"threadId":")", id,
                      R"(","turnId":")", thread.turn, R"("}})"));
    }
    if (what < 50) {
      // Like the real ones, it outlives its turn, and only an unload ends it.
      thread.commands.push_back(*world_.at_work.insert(thread.prompt));
    } else if (what < 58) {
      const std::string child = new_id();
      threads_[child].parent = id;
      begin_turn(child, thread.prompt);
      // Half the time, nothing tells whose it is.
      if (world_.chance(50)) {
        item(thread.turn, cat(R"({"type":"collabAgentToolCall","id":"s","tool":"spawnAgent",)",
                              R"("status":"completed","agentsStates":{},"senderThreadId":")", id,
                              R"(","receiverThreadIds":[")", child, R"("]})"));
      }
    } else if (what < 75 && !thread.last_turn.empty()) {
      item(thread.last_turn, message_json("a late word from an old turn"));
    }
    take_step(id);
  });
}

void SimulatedCodex::end_turn(const std::string& id, std::string_view status) {
  Thread& thread = threads_[id];
  const std::string text =
      thread.parent.empty() ? cat("answer to ", thread.prompt) : "a sub-agent's";
  tell(id, "turn/completed",
       turn_json(thread.turn, status, status == "completed" ? message_json(text) : ""));
  stop_work(thread.prompt);
  thread.step.cancel();
  thread.started = false;
  thread.last_turn = std::exchange(thread.turn, {});
  close_if_unused(id);
}

void SimulatedCodex::close_if_unused(const std::string& id) {
  Thread& thread = threads_[id];
  if (thread.subscribed || !thread.turn.empty()) return;
  for (const auto& prompt : thread.commands) stop_work(prompt);
  emit(cat(R"({"method":"thread/closed","params":{"threadId":")", id, R"("}})"));
  threads_.erase(std::string(id));
}

void SimulatedCodex::answer(const json::value& request, std::string_view result) {
  emit(cat(R"({"id":)", to_json(request.at("id")), R"(,"result":{)", result, "}}"));
}

void SimulatedCodex::refuse(const json::value& request, std::string_view message, int code) {
  emit(cat(R"({"id":)", to_json(request.at("id")), R"(,"error":{"code":)", code, R"(,"message":")",
           message, R"("}})"));
}

void SimulatedCodex::tell(const std::string& id, std::string_view method,
                          std::string_view members) {
  if (!threads_[id].subscribed) return;
  emit(cat(R"({"method":")", method, R"(","params":{"threadId":")", id, R"(",)", members, "}}"));
}

void SimulatedCodex::emit(std::string_view message) {
  if (frozen_) return;
  wire_.received.push_back(must(parse_json(message)));
  soon(output_line_, [this, line = cat(message, "\n")] { handlers_.on_output(line); });
}

void SimulatedCodex::soon(Instant& line, std::function<void()> action) {
  const Instant now = world_.clock.now();
  line = std::max(line, now + Duration(world_.below(10)));
  timers_.remove_if([](const Timer& timer) { return !timer.pending(); });
  timers_.push_back(
      world_.clock.after(std::chrono::duration_cast<Duration>(line - now), std::move(action)));
}

std::string SimulatedCodex::new_id() { return cat("id-", ++world_.serial); }

}  // namespace shim::test
