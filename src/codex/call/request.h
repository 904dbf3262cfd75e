#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/scheduler.h"
#include "codex/messages/failure.h"
#include "codex/sandbox/thread_spec.h"

namespace shim::codex {

/// Codex refuses a longer input.
inline constexpr std::size_t kMostPromptCharacters = 1'048'576;

/// One ordinary turn.
struct Prompt {
  std::string text;
  /// Images to attach, as absolute paths.
  std::vector<std::filesystem::path> images;
  std::optional<json::value> output_schema;
  /// The service tier, for this turn alone.
  std::optional<std::string> service_tier;
};

/// One turn of Codex's own reviewer.
struct Review {
  /// All that the reviewer is told. It sees nothing of the thread.
  std::string instructions;
  /// If not empty, it is put into the thread first, since later turns do not see `instructions`.
  std::string briefing;
};

/// As many turns as Codex takes to settle a goal. It replaces any goal that the thread had.
struct Goal {
  /// Put into the thread as a user message before the goal is set.
  std::string briefing;
  std::string objective;
  std::optional<std::int64_t> token_budget;
};

struct TurnRequest {
  std::variant<NewThread, OldThread> thread;
  std::variant<Prompt, Review, Goal> work;
  /// The model and the effort hold from this turn on, and beat the thread's settings.
  std::optional<std::string> model;
  std::optional<std::string> effort;
  /// A cap on the whole call, queueing included.
  std::optional<Duration> timeout;
  /// Whether there is nobody to ask for an approval. TurnRunner sets it, for a call with no
  /// approver.
  bool unattended = false;
  /// A last check once the thread's settings are known. A failure keeps the turn from starting.
  std::function<OrFailure<>(const OpenThread&)> vet;
  /// For a new thread's name: who asks, and for what. An empty subject is taken from the work.
  std::string caller;
  std::string subject;
};

}  // namespace shim::codex
