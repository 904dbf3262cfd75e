#include <utility>

#include "base/overloaded.h"
#include "base/text.h"
#include "diagnostics/harness/model_dialect.h"

namespace shim::diagnostics {
namespace {

/// Encodes text, reasoning, calls, usage and failures. A raw item sets members of the last choice,
/// such as `finish_reason`. The other steps are Codex's own.
class ChatEncoder : public ResponseEncoder {
public:
  explicit ChatEncoder(std::size_t serial) : serial_(serial) {}

  std::string begin() override { return delta({{"role", "assistant"}}); }

  std::string encode(const script::Step& step) override {
    return std::visit(
        Overloaded{[&](const script::Say& say) { return text(say); },
                   [&](const script::Think& think) {
                     return delta({{"reasoning_content", think.summary}});
                   },
                   [&](const script::Call& call) { return tool_call(call); },
                   [&](const script::Usage& usage) {
                     usage_ = usage;
                     return std::string();
                   },
                   [&](const script::RawItem& raw) {
                     last_choice_ = raw.item;
                     return std::string();
                   },
                   [&](const script::Fail& fail) {
                     return event({{"error", {{"code", fail.code}, {"message", fail.message}}}});
                   },
                   [&](const auto& /*other*/) { return std::string(); }},
        step);
  }

  std::string end() override {
    last_choice_.emplace("delta", json::object());
    last_choice_.emplace("finish_reason", calls_ > 0 ? "tool_calls" : "stop");
    json::object last = chunk(last_choice_);
    last["usage"] = {{"prompt_tokens", usage_.input}, {"completion_tokens", usage_.output}};
    return event(std::move(last)) + "data: [DONE]\n\n";
  }

private:
  std::string text(const script::Say& say) const {
    std::string out;
    for (const auto piece : script::pieces_of(say.text, say.deltas)) {
      out += delta({{"content", piece}});
    }
    return out;
  }

  std::string tool_call(const script::Call& call) {
    json::object entry{
        {"index", calls_}, {"id", cat("call_", serial_, "_", calls_)}, {"type", "function"}};
    entry["function"] = {{"name", call.name}, {"arguments", to_json(call.arguments)}};
    ++calls_;
    json::object change;
    change["tool_calls"].emplace_array().push_back(std::move(entry));
    return delta(std::move(change));
  }

  std::string delta(json::object change) const {
    return event(chunk({{"delta", std::move(change)}}));
  }

  json::object chunk(json::object choice) const {
    choice["index"] = 0;
    json::object whole{{"id", cat("chatcmpl-", serial_)}, {"object", "chat.completion.chunk"}};
    whole["choices"].emplace_array().push_back(std::move(choice));
    return whole;
  }

  static std::string event(json::object data) {
    return cat("data: ", to_json(std::move(data)), "\n\n");
  }

  std::size_t serial_;
  std::size_t calls_ = 0;
  script::Usage usage_;
  json::object last_choice_;
};

void read_message(std::string_view role, std::string text, ModelRequest& request) {
  if (role == "tool") {
    request.tool_outputs.push_back(std::move(text));
    ++request.round;
  } else if (role == "user") {
    request.user_messages.push_back(std::move(text));
    request.round = 0;
  } else if (role == "assistant") {
    request.assistant_messages.push_back(std::move(text));
  } else if (request.instructions.empty()) {
    request.instructions = std::move(text);
  } else {
    request.developer_messages.push_back(std::move(text));
  }
}

}  // namespace

void read_chat_request(ModelRequest& request) {
  const json::value& body = request.raw;
  request.model = string_member(body, "model").value_or("");
  request.effort = string_member(body, "reasoning_effort").value_or("");
  for (const auto& tool : elements(body, "tools")) {
    if (const auto* function = member(tool, "function")) {
      request.tools.emplace_back(string_member(*function, "name").value_or(""));
    }
  }
  for (const auto& message : elements(body, "messages")) {
    read_message(string_member(message, "role").value_or(""),
                 join(texts_of(message, "content"), "\n"), request);
  }
}

std::unique_ptr<ResponseEncoder> make_chat_encoder(std::size_t serial,
                                                   const ModelRequest& /*request*/) {
  return std::make_unique<ChatEncoder>(serial);
}

}  // namespace shim::diagnostics
