#include "support/opencode.h"

#include "os/system.h"

namespace shim::test {

std::string opencode_release() {
  const auto release = os::env("SHIM_TEST_OPENCODE");
  if (!release) throw std::runtime_error("set SHIM_TEST_OPENCODE to a release in npm-packages.txt");
  return *release;
}

OpenCodeEndToEnd::OpenCodeEndToEnd(std::string opencode) : release(std::move(opencode)) {
  if (!os::is_executable(program)) {
    throw std::runtime_error(cat("no ", program.string(), ": run tools/setup test"));
  }
  configure_user({});
  // With these two, 1.x takes its plugin package for installed, and does not download it.
  must(os::make_private_folder(user_home / ".config/opencode/node_modules"));
  write_file(user_home / ".config/opencode/package-lock.json",
             R"({"packages": {"": {"dependencies": {"@opencode-ai/plugin": "*"}}}})");
}

OpenCodeEndToEnd::~OpenCodeEndToEnd() {
  try {
    if (servers().empty()) return;
    connect();
    const auto listed = sessions("list");
    for (const auto& session : listed.structured.at("sessions").as_array()) {
      if (session.at("active") == false) continue;
      sessions("cancel", {{"sessionId", session.at("sessionId")}});
    }
    const auto stopped = sessions("shutdown_server");
    BOOST_CHECK_MESSAGE(!stopped.is_error, stopped.text());
  } catch (const std::exception& failure) {
    BOOST_ERROR(failure.what());
  }
}

void OpenCodeEndToEnd::configure_user(const json::object& settings) const {
  json::object config = json_object(R"({
    "autoupdate": false, "share": "disabled", "lsp": false, "formatter": false,
    "model": "mock/m1", "enabled_providers": ["mock"],
    "provider": {"mock": {"npm": "@ai-sdk/openai-compatible", "models": {
      "m1": {"tool_call": true, "limit": {"context": 1000000, "output": 4000}},
      "gpt-5": {"tool_call": true, "limit": {"context": 100000, "output": 4000}},
      "m2": {"tool_call": true, "limit": {"context": 100000, "output": 4000}}}}}})");
  config["provider"].as_object()["mock"].as_object()["options"] = {{"baseURL", model.url()},
                                                                   {"apiKey", kOpenCodeApiKey}};
  if (!is_v1) {
    // These would look for model servers on this machine.
    config["plugins"] = json::array{"-opencode.provider.lmstudio", "-opencode.provider.ollama",
                                    "-opencode.provider.vllm"};
  }
  for (const auto& setting : settings) config[setting.key()] = setting.value();
  write_file(user_home / ".config/opencode/opencode.json", to_json(config));
}

Launch OpenCodeEndToEnd::launch() const {
  Launch how{.flags = {"--tools", "opencode"},
             .env = {{"OPENCODE_BIN", program.string()},
                     {"OPENCODE_PURE", std::nullopt},
                     {"CODEX_BIN", (home.root / "no-codex").string()}}};
  for (const char* name : {"AUTOUPDATE", "MODELS_FETCH", "FREE_MODELS", "DEFAULT_PLUGINS",
                           "LSP_DOWNLOAD", "CLAUDE_CODE", "EXTERNAL_SKILLS"}) {
    how.env[cat("OPENCODE_DISABLE_", name)] = "1";
  }
  return how;
}

ToolResult OpenCodeEndToEnd::run_task(std::string_view prompt, json::object more) {
  more["prompt"] = prompt;
  auto result = client().call("opencode_run", std::move(more));
  return result.field("status") == "accepted" ? wait(result) : result;
}

ToolResult OpenCodeEndToEnd::task(std::string_view action, const ToolResult& started,
                                  json::object more) {
  BOOST_REQUIRE_MESSAGE(!started.field("taskId").empty(), started.text());
  more["action"] = action;
  more["taskId"] = started.field("taskId");
  return client().call("opencode_task", std::move(more));
}

ToolResult OpenCodeEndToEnd::sessions(std::string_view action, json::object more) {
  more["action"] = action;
  return client().call("opencode_sessions", std::move(more));
}

ToolResult OpenCodeEndToEnd::respond(const ToolResult& asking, std::string_view response) {
  return sessions("respond_permission",
                  {{"permissionId", asked(asking, "id")}, {"response", response}});
}

script::Call OpenCodeEndToEnd::shell(std::string_view command) const {
  return {is_v1 ? "bash" : "shell", {{"command", command}}};
}

script::Call OpenCodeEndToEnd::read(const std::filesystem::path& file) const {
  return {"read", {{is_v1 ? "filePath" : "path", file.string()}}};
}

script::Call OpenCodeEndToEnd::write(std::string_view file) const {
  return {"write",
          {{is_v1 ? "filePath" : "path", (project / file).string()}, {"content", "new\n"}}};
}

script::Call OpenCodeEndToEnd::subagent(std::string_view agent, std::string_view prompt,
                                        bool background) const {
  return {is_v1 ? "task" : "subagent",
          {{is_v1 ? "subagent_type" : "agent", agent},
           {"description", "A part"},
           {"prompt", prompt},
           {"background", background}}};
}

std::vector<Process> OpenCodeEndToEnd::servers() const {
  const auto all = processes();
  std::vector<Process> found;
  for (const Process& process : all) {
    // Between fork and exec, a server's child looks like the server.
    const bool forked = std::ranges::any_of(all, [&](const Process& other) {
      return other.pid == process.parent && other.command == process.command;
    });
    if (contains(process.command, "opencode serve") && !forked) found.push_back(process);
  }
  return found;
}

std::filesystem::path OpenCodeEndToEnd::records() const {
  return os::list_folder(home.codex_home / "mcp-shim/opencode").at(0);
}

std::string asked(const ToolResult& result, std::string_view name) {
  const auto* requests = member(result.structured, "permissions");
  BOOST_REQUIRE_MESSAGE(requests != nullptr && !requests->as_array().empty(),
                        "nothing is asked in: " << result.text());
  const json::value& value = requests->at(0).at(name);
  return value.is_string() ? std::string(value.get_string()) : to_json(value);
}

}  // namespace shim::test
