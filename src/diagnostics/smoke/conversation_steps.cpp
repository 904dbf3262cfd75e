#include <array>

#include "base/text.h"
#include "base/utf8.h"
#include "diagnostics/smoke/context.h"

namespace shim::diagnostics {
namespace {

Result<std::string> check_handshake(SmokeContext& context) {
  if (const auto started = context.restart(); !started) return started.error();
  const auto list = context.client().request("tools/list");
  if (!list) return Error{list.error().message};
  for (const char* tool : {"codex", "codex-reply"}) {
    if (!contains(to_json(*list), cat(R"("name":")", tool, "\""))) {
      return Error{cat("the server does not list `", tool, "`")};
    }
  }
  return "the server lists codex and codex-reply";
}

Result<std::string> start_thread(SmokeContext& context) {
  const auto result = context.call(
      "codex", {{"prompt", cat("Remember the word ", context.word, ". Use no tools. Say OK.")},
                {"sandbox", "read-only"},
                {"approval-policy", "never"}});
  if (!result) return result.error();
  context.thread_id = result->thread_id();
  return cat(result->field("model"), " answered in thread ", context.thread_id);
}

Result<std::string> recall_word(SmokeContext& context) {
  const auto result = context.call(
      "codex-reply", {{"threadId", context.thread_id},
                      {"prompt", "Which word did I ask you to remember? Give it exactly."}});
  if (!result) return result.error();
  if (!contains(lower(result->text()), context.word)) {
    return Error{cat("the thread forgot ", context.word, ": ", utf8::excerpt(result->text(), 200))};
  }
  return "the thread remembers";
}

Result<std::string> recall_after_restart(SmokeContext& context) {
  if (const auto started = context.restart(); !started) return started.error();
  const auto recalled = recall_word(context);
  return recalled ? cat(*recalled, " through a new server process") : recalled;
}

}  // namespace

std::span<const SmokeStep> conversation_steps() {
  static constexpr std::array<SmokeStep, 4> kSteps{{{"handshake", check_handshake},
                                                    {"codex", start_thread},
                                                    {"codex-reply", recall_word},
                                                    {"restart", recall_after_restart}}};
  return kSteps;
}

}  // namespace shim::diagnostics
