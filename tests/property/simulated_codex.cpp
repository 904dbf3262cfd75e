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

std::string text_at(const json::value& message, std::string_view pointer) {
  boost::system::error_code absent;
  const auto* found = message.find_pointer(pointer, absent);
  return found == nullptr ? "" : std::string(found->as_string());
}

std::string settings_json(std::string_view sandbox_member, std::string_view sandbox) {
  return cat("\"", sandbox_member, R"(":{"type":")", sandbox,
             R"("},"approvalPolicy":"on-request","approvalsReviewer":"user","cwd":"/",)"
             R"("model":"m","modelProvider":"p")");
}

}  // namespace

SimulatedCodex::SimulatedCodex(World& world, int client, Handlers handlers)
    : world_(world),
      client_(client),
      handlers_(std::move(handlers)),
      wire_(world.wires.emplace_back()) {
  if (++world_.living_servers[client] > 1) world_.violations.emplace_back("two servers at once");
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
  for (auto& [id, thread] : threads_) {
    if (!thread.turn.empty()) stop_work(thread.prompt);
    stop_commands(thread);
    world_.locked.erase(id);
  }
  threads_.clear();
  soon(output_line_, [this, status] {
    --world_.living_servers[client_];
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
    // An administrator may change a setting at any time, and with no file.
    answer(message,
           cat(R"("config":{"model":"m)", world_.chance(20) ? "2" : "", R"("},"origins":{})"));
  } else if (method == "configRequirements/read") {
    answer(message, "");
  } else if (method == "thread/loaded/list") {
    json::array ids;
    for (const auto& entry : threads_) ids.emplace_back(entry.first);
    answer(message, cat(R"("data":)", to_json(ids)));
  } else if ((method.ends_with("/start") || method == "model/list") && world_.faulty &&
             world_.chance(10)) {
    refuse(message, "Server overloaded; retry later.", -32001);
  } else if (method == "model/list") {
    answer(message, R"("data":[])");
  } else if (method == "thread/start") {
    if (text_at(message, "/params/sandbox") != "read-only") {
      world_.violations.emplace_back("a writable start would mark the project as trusted");
    }
    open(message, new_id());
  } else if (method == "thread/resume") {
    resume(message, id);
  } else if (method == "thread/goal/clear") {
    answer(message, cat(R"("cleared":)", world_.goals.erase(id) > 0 ? "true" : "false"));
  } else if (threads_.contains(id)) {
    handle_in_thread(message, id);
  } else if (method == "thread/unsubscribe") {
    answer(message, R"("status":"notLoaded")");
  } else if (method != "initialized") {
    refuse(message, cat("thread not found: ", id));
  }
}

void SimulatedCodex::resume(const json::value& message, const std::string& id) {
  if (!world_.histories.contains(id)) return refuse(message, "no rollout found");
  if (threads_.contains(id)) world_.violations.push_back(cat("resumed while loaded: ", id));
  if (world_.locked.contains(id)) return refuse(message, "already has an active writer");
  open(message, id);
  if (pursues_goal(id)) world_.violations.push_back(cat("resumed with an active goal: ", id));
}

void SimulatedCodex::open(const json::value& message, const std::string& id) {
  Thread& thread = threads_[id];
  world_.locked.insert(id);
  // Like the real one, it falls back on config.toml, which here gives full access.
  const std::string mode = text_at(message, "/params/sandbox");
  thread.sandbox = mode == "read-only"         ? "readOnly"
                   : mode == "workspace-write" ? "workspaceWrite"
                                               : "dangerFullAccess";
  thread.has_goal_tools = !contains(to_json(message), R"("goals":false)");
  answer(message, cat(thread_json(id, ""), ",", settings_json("sandbox", thread.sandbox)));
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
  } else if (method == "thread/name/set") {
    answer(message, "");
  } else if (method == "thread/settings/update") {
    answer(message, "");
    thread.sandbox = text_at(message, "/params/sandboxPolicy/type");
    tell(
        id, "thread/settings/updated",
        cat(R"("threadSettings":{"collaborationMode":{"mode":"default","settings":{"model":"m"}},)",
            settings_json("sandboxPolicy", thread.sandbox), "}"));
  } else if (method == "thread/backgroundTerminals/list") {
    std::vector<std::string> running;
    for (const auto& command : thread.commands) {
      running.push_back(
          cat(R"({"command":"c","cwd":"/","processId":"1","itemId":")", command.first, "\"}"));
    }
    answer(message, cat(R"("data":[)", join(running, ","), "]"));
  } else if (method == "turn/interrupt") {
    const std::string turn = text_at(message, "/params/turnId");
    if (!turn.empty() && turn != thread.started) return refuse(message, "no active turn");
    answer(message, "");
    if (!thread.turn.empty()) end_turn(id, "interrupted");
  } else if (method == "turn/steer") {
    if (text_at(message, "/params/expectedTurnId") != thread.turn) {
      return refuse(message, "no active turn to steer");
    }
    if (text_at(message, "/params/input/0/text") != thread.prompt) {
      world_.violations.push_back(cat("steered by another call: ", thread.prompt));
    }
    answer(message, cat(R"("turnId":")", thread.turn, "\""));
  } else if (method == "thread/inject_items") {
    if (take_prompt(id, text_at(message, "/params/items/0/content/0/text"))) answer(message, "");
  } else if (method == "thread/goal/set") {
    set_goal(message, id);
  } else {
    const bool is_review = method == "review/start";
    const auto prompt =
        text_at(message, is_review ? "/params/target/instructions" : "/params/input/0/text");
    if (thread.has_goal_tools) world_.violations.push_back(cat("offered goals: ", prompt));
    if (!take_prompt(id, prompt)) return;
    begin_turn(id, prompt, is_review);
    answer(message, cat(turn_json(thread.turn, "inProgress"),
                        is_review ? cat(R"(,"reviewThreadId":")", id, "\"") : ""));
  }
}

bool SimulatedCodex::take_prompt(const std::string& id, const std::string& prompt) {
  Thread& thread = threads_[id];
  if (!thread.subscribed || !thread.turn.empty()) {
    world_.violations.push_back(cat("the thread is unfit for ", prompt));
    return false;
  }
  world_.histories[id].push_back(prompt);
  world_.sandboxes[prompt] = thread.sandbox;
  thread.prompt = prompt;
  return true;
}

void SimulatedCodex::set_goal(const json::value& message, const std::string& id) {
  world_.goals[id] = text_at(message, "/params/status");
  answer(message, goal_json(id));
  tell(id, "thread/goal/updated", goal_json(id));
  if (pursues_goal(id) && threads_[id].turn.empty()) begin_turn(id, threads_[id].prompt);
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
