#include "opencode/verdict.h"

#include <algorithm>

namespace shim::opencode {
namespace {

using Kind = Message::Kind;

bool is_final(const Message& reply) {
  return reply.error.empty() && !reply.finish.empty() && reply.finish != "tool-calls";
}

/// Follows one task's messages, oldest first.
class Reading {
public:
  void take(const Message& message) {
    if (message.kind == Kind::kReply) {
      // 1.x may summarise after the answer, and then have the model say something more.
      if (!summarised_ && !cut()) answers_.clear();
      if (is_final(message) || (message.is_cut() && !message.text.empty())) {
        answers_.push_back(message.id);
      } else if (!summarised_ && !message.is_cut()) {
        answers_.clear();
      }
      reply_ = &message;
      failure_ = nullptr;
      unanswered_ = false;
    } else if (message.kind == Kind::kNudge) {
      unanswered_ = true;
    } else if (message.kind == Kind::kSummary) {
      summarised_ = answered();
    }
    const bool spares_answer = message.kind == Kind::kSummary && answered();
    if (!message.error.empty() && !spares_answer) {
      failure_ = &message;
      unanswered_ = false;
    }
  }

  Verdict verdict() const { return {ending(), unanswered_}; }

private:
  bool answered() const { return reply_ != nullptr && is_final(*reply_); }

  bool cut() const { return reply_ != nullptr && reply_->is_cut(); }

  Ending ending() const {
    if (failure_ != nullptr) {
      Ending failed{Status::kFailed};
      if (cut()) failed.message_ids = answers_;
      std::erase(failed.message_ids, failure_->id);
      failed.message_ids.push_back(failure_->id);
      return failed;
    }
    if (reply_ == nullptr) return {Status::kFailed, {}, "OpenCode never answered the prompt."};
    if (!answered()) return {Status::kFailed, {}, "OpenCode stopped before it had an answer."};
    if (reply_->finish == "length") {
      return {Status::kFailed, answers_, "The answer was cut off at the model's output limit."};
    }
    if (reply_->finish == "content-filter" || reply_->finish == "error") {
      return {Status::kFailed, answers_, "The provider cut the answer off."};
    }
    return {Status::kCompleted, answers_};
  }

  const Message* reply_ = nullptr;
  const Message* failure_ = nullptr;
  std::vector<std::string> answers_;
  bool summarised_ = false;
  bool unanswered_ = true;
};

}  // namespace

Verdict judge(std::span<const Message> last, const std::string& prompt_id) {
  Reading reading;
  auto next = std::ranges::find(last, prompt_id, &Message::id);
  if (next == last.end()) {
    next = last.begin();
  } else {
    // On 1.x, a summary that fails takes the prompt queued behind it along.
    if (next != last.begin() && next[-1].kind == Kind::kSummary) reading.take(next[-1]);
    ++next;
  }
  for (; next != last.end(); ++next) {
    // After a summary, 1.x may repeat our prompt. Any other is someone else's.
    const bool repeated = next == last.begin() || next[-1].kind == Kind::kSummary;
    if (next->kind == Kind::kPrompt && !repeated) break;
    reading.take(*next);
  }
  return reading.verdict();
}

bool may_lack_start(std::span<const Message> last, const Ending& ending) {
  const auto first = std::ranges::find(last, Kind::kReply, &Message::kind);
  if (first == last.end()) return false;
  return first->is_cut() || std::ranges::count(ending.message_ids, first->id) > 0;
}

std::int64_t context_size(std::span<const Message> last) {
  std::int64_t tokens = 0;
  for (const Message& message : last) {
    if (message.kind == Kind::kSummary) tokens = 0;
    if (message.kind == Kind::kReply && message.tokens > 0) tokens = message.tokens;
  }
  return tokens;
}

}  // namespace shim::opencode
