#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include "codex/protocol.h"

// What all of app-server's messages have in common.
namespace shim::codex {

inline std::string_view or_empty(const std::string& text) { return text; }
inline std::string_view or_empty(const std::optional<std::string>& text) {
  return text ? std::string_view(*text) : std::string_view();
}

/// The thread id of a Notification or a ServerRequest; empty if it has none.
template <class Message>
std::string_view thread_id_of(const Message& message) {
  return std::visit(
      [](const auto& params) {
        if constexpr (requires { params.thread_id; }) return or_empty(params.thread_id);
        return std::string_view();
      },
      message);
}

template <class Message>
std::string_view turn_id_of(const Message& message) {
  return std::visit(
      [](const auto& params) {
        if constexpr (requires { params.turn_id; }) return or_empty(params.turn_id);
        if constexpr (requires { params.turn.id; }) return or_empty(params.turn.id);
        return std::string_view();
      },
      message);
}

/// Empty for an item of an unknown kind.
inline std::string id_of(const protocol::ThreadItem& item) {
  return std::visit(
      [](const auto& known) {
        if constexpr (requires { known.id; }) return known.id;
        return std::string();
      },
      item.value);
}

/// Whether this hook kept a prompt, or guidance, from the model.
inline bool refuses_prompt(const protocol::HookRunSummary& run) {
  if (run.event_name != protocol::HookEventName::kUserPromptSubmit) return false;
  return run.status.value == protocol::HookRunStatus::kBlocked ||
         run.status.value == protocol::HookRunStatus::kStopped;
}

/// The item of this kind that has just started, or null.
template <class Item>
const Item* started_item(const protocol::Notification& notification) {
  const auto* started = std::get_if<protocol::ItemStartedNotification>(&notification);
  return started == nullptr ? nullptr : std::get_if<Item>(&started->item.value);
}

/// The item of this kind that has just completed, or null.
template <class Item>
const Item* completed_item(const protocol::Notification& notification) {
  const auto* completed = std::get_if<protocol::ItemCompletedNotification>(&notification);
  return completed == nullptr ? nullptr : std::get_if<Item>(&completed->item.value);
}

}  // namespace shim::codex
