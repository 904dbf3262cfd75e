#include "diagnostics/smoke/context.h"

#include "base/text.h"
#include "os/files.h"

namespace shim::diagnostics {

SmokeContext::~SmokeContext() {
  // Codex must be gone before its home is removed.
  if (client_) client_->close();
}

Result<> SmokeContext::go_offline() {
  if (auto listening = model.listen(); !listening) return listening;
  // The model knows only what the thread's history tells it, as a real model does.
  model.otherwise([this](const ModelRequest& request) -> script::Script {
    const bool told = contains(join(request.user_messages, "\n"), word);
    return {script::Say{told ? word : "I was told no word."}};
  });

  const auto parent = os::temporary_folder();
  if (!parent) return parent.error();
  home.emplace(*parent).enter(server_);
  remove_on_signal_ = home->remove_if_interrupted(loop);
  // The server stays where we are, since the path of Codex may be relative.
  server_.directory.clear();
  // The default is full access, so a write goes through if a call's own sandbox is not applied.
  constexpr std::string_view kSettings = R"(sandbox_mode = "danger-full-access"
windows.sandbox = "unelevated")";
  config_as_written = scripted_config(model.url(), kSettings);
  return home->configure(model.url(), kSettings);
}

Result<> SmokeContext::restart() {
  if (client_ && !client_->close()) return Error{"the server did not stop at the end of its input"};
  client_.emplace(loop).timeout = home ? 60s : 5min;
  if (auto started = client_->start(server_); !started) {
    client_.reset();
    return started;
  }
  const auto hello = client_->initialize();
  if (!hello) return Error{hello.error().message};
  return {};
}

PendingCall SmokeContext::begin(std::string_view tool, json::object arguments) {
  if (home && tool == "codex") arguments["cwd"] = home->project.string();
  // The server gives up first, and so can say why.
  arguments["timeout-seconds"] = (client_->timeout - 15s) / 1s;
  return client_->begin(tool, std::move(arguments));
}

Result<ToolResult> SmokeContext::call(std::string_view tool, json::object arguments) {
  ToolResult result = client_->await(begin(tool, std::move(arguments)));
  if (result.is_error) return Error{result.text()};
  return result;
}

}  // namespace shim::diagnostics
