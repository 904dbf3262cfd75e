#include "mcp/live_call.h"

#include <utility>
#include <vector>

#include "base/log.h"
#include "base/scrub.h"
#include "base/text.h"

namespace shim::mcp {
namespace {

constexpr std::string_view kElicit = "elicitation/create";
constexpr std::size_t kBacklogThatDropsNotifications = std::size_t{16} << 20U;

std::string question_key(int number) { return cat("approval-", number); }

}  // namespace

void LiveCall::begin_round(const Client& client, const json::value& params, rpc::Reply reply) {
  const auto self = shared_from_this();
  ++rounds_;
  handle_.clear();
  round_timer_.cancel();
  client_ = client;
  id_ = reply.id();
  reply_.emplace(std::move(reply));
  if (result_for_next_round_) return finish(*std::exchange(result_for_next_round_, std::nullopt));
  start_progress(params);

  if (const auto* answers = member(params, "inputResponses")) {
    for (int number = 1; number <= questions_asked_; ++number) {
      if (const auto* answer = member(*answers, question_key(number))) settle(number, *answer);
    }
  }
  end_round_soon();
}

void LiveCall::start_progress(const json::value& params) {
  const auto* meta = member(params, "_meta");
  const auto* token = meta == nullptr ? nullptr : member(*meta, "progressToken");
  if (token == nullptr || !(token->is_string() || token->is_number())) return;
  json::object report;
  report["progressToken"] = *token;
  pacer_.emplace(connection_.scheduler,
                 [this, report, count = 0](const std::string& message) mutable {
                   report["progress"] = ++count;
                   report["message"] = message;
                   notify("notifications/progress", report);
                 });
}

void LiveCall::finish(ToolResult result) {
  if (ended_) return;
  while (!questions_.empty()) withdraw(questions_.begin()->first);
  if (!reply_) {
    result_for_next_round_ = std::move(result);
    on_cancel_ = nullptr;
    return;
  }
  const std::string outcome = result.is_error ? cat("failed ", result.error_code) : "ok";
  (*reply_)(json::value(shaped_for(client_, to_wire(std::move(result)))));
  log_end(trim(outcome));
  end();
}

void LiveCall::cancel() {
  if (ended_) return;
  const auto self = shared_from_this();
  const auto action = std::exchange(on_cancel_, nullptr);
  while (!questions_.empty()) withdraw(questions_.begin()->first);
  if (reply_) reply_->drop();
  end();
  if (action) action();
  log_end("cancelled");
}

void LiveCall::log_end(std::string_view outcome) const {
  const auto part = [](std::string_view name, const std::string& value) {
    return value.empty() ? "" : cat(", ", name, " ", quote_line(value, 100));
  };
  log("call ", tool_, part("thread", log_facts.thread), part("model", log_facts.model), ", ",
      (connection_.scheduler.now() - began_) / 1ms, " ms",
      log_facts.tokens > 0 ? cat(", ", log_facts.tokens, " tokens") : "", ": ", outcome);
}

void LiveCall::end() {
  const auto self = shared_from_this();
  ended_ = true;
  reply_.reset();
  pacer_.reset();
  handle_.clear();
  round_timer_.cancel();
  on_cancel_ = nullptr;
  std::exchange(on_end_, nullptr)();
}

void LiveCall::notify(std::string_view method, json::value params) {
  if (!reply_ || connection_.transport.backlog() > kBacklogThatDropsNotifications) return;
  connection_.peer.notify(method, std::move(params));
}

void LiveCall::progress(std::string message) {
  if (pacer_) pacer_->report(quote_line(message, 200));
}

Call::Question LiveCall::ask(json::object params, OnAnswer on_answer) {
  const int number = ++questions_asked_;
  Open& open = questions_[number];
  open.on_answer = std::move(on_answer);
  const auto* mode = params.if_contains("mode");
  const bool shown = mode != nullptr && *mode == "url" ? client_.shows_urls : client_.shows_forms;

  if (ended_ || !shown) {
    open.refusal =
        connection_.scheduler.after(0ms, [this, number] { settle(number, Unanswered::kNoAnswer); });
  } else if (client_.stateless) {
    open.params = std::move(params);
    end_round_soon();
  } else {
    open.request = connection_.peer.request(kElicit, std::move(params), std::nullopt,
                                            [this, number](rpc::Answer answer) {
                                              if (!answer)
                                                return settle(number, Unanswered::kNoAnswer);
                                              settle(number, std::move(*answer));
                                            });
  }
  return {this, [self = shared_from_this(), number](void* /*call*/) { self->withdraw(number); }};
}

void LiveCall::settle(int number, Result<json::value, Unanswered> answer) {
  const auto self = shared_from_this();
  if (auto open = questions_.extract(number)) open.mapped().on_answer(std::move(answer));
}

void LiveCall::withdraw(int number) {
  const auto open = questions_.extract(number);
  if (!open || !open.mapped().request) return;
  const auto request = *open.mapped().request;
  connection_.peer.forget(request);
  connection_.peer.notify("notifications/cancelled",
                          json::object{{"requestId", request}, {"reason", "No longer needed"}});
}

void LiveCall::end_round_soon() {
  // Questions that come together share a round.
  if (reply_ && client_.stateless) {
    round_timer_ = connection_.scheduler.after(0ms, [this] { end_round(); });
  }
}

void LiveCall::end_round() {
  const auto self = shared_from_this();
  std::vector<int> numbers;
  json::object requests;
  for (const auto& [number, open] : questions_) {
    if (open.refusal.pending()) continue;
    numbers.push_back(number);
    requests[question_key(number)] = json::object{{"method", kElicit}, {"params", open.params}};
  }
  if (numbers.empty()) return;
  if (const bool can_ask = client_.shows_forms || client_.shows_urls;
      !can_ask || rounds_ > kMostRounds) {
    const auto why = can_ask ? Unanswered::kOutOfRounds : Unanswered::kNoAnswer;
    for (const int number : numbers) settle(number, why);
    return;
  }

  handle_ = connection_.random_token();
  json::object result{{"resultType", "input_required"}, {"requestState", handle_}};
  result["inputRequests"] = std::move(requests);
  (*reply_)(json::value(shaped_for(client_, std::move(result))));
  reply_.reset();
  pacer_.reset();
  round_timer_ = connection_.scheduler.after(kHandleLife, [this] { cancel(); });
}

}  // namespace shim::mcp
