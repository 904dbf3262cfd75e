#include "app/options.h"

namespace shim::app {

Flags codex_flags() {
  return {{"codex-bin", "", "PATH",
           "The Codex to run. Default: CODEX_BIN, else `codex` on PATH, else the desktop app's"}};
}

Flag isolated_home_flag() {
  return {"isolated-home", "", "DIR",
          "Keep threads and the login in a Codex home of their own, apart from your history",
          codex::IsolatedHome::kDefaultFolder};
}

Flags server_flags() {
  return {
      {"tools", "", "LIST",
       "Any of legacy (the default), review, jobs and opencode, with commas between"},
      {"max-sandbox", "", "MODE", "read-only or workspace-write: no call can get a wider sandbox"},
      {"root", "", "DIR",
       "With --max-sandbox workspace-write, one more folder that may be written"},
      isolated_home_flag(),
      {"exclude-mcp", "", "NAME", "Leave this MCP server out of the isolated home's threads"},
      {"no-events", "", "", "Send no codex/event notifications"},
      {"id-in-text", "", "",
       "Always give the thread id in a second text block, for clients that show only text"},
      {"discover", "", "", "Answer server/discover, which moves clients to MCP 2026-07-28"},
      {"strict-config", "", "",
       "Have Codex refuse a config.toml with settings that it does not know"},
      {"idle-seconds", "", "N",
       "Unload a thread that has been idle this long. Default: 300, or 3600 if it has used an MCP "
       "tool"},
      {"stall-seconds", "", "N",
       "Fail a turn that has done nothing but reconnect for this long. Default: 300"},
      {"max-jobs", "", "N", "Run at most this many background jobs at once. Default: 4"},
  };
}

Flags default_flags() {
  return {
      {"config", "c", "KEY=VALUE", "Override a setting of config.toml; the value is TOML or text"},
      {"enable", "", "FEATURE", "The same as -c features.FEATURE=true"},
      {"disable", "", "FEATURE", "The same as -c features.FEATURE=false"},
      {"model", "m", "MODEL", "The model"},
      {"sandbox", "s", "MODE", "read-only, workspace-write or danger-full-access"},
      {"ask-for-approval", "a", "POLICY", "untrusted, on-request or never"},
      {"profile", "p", "NAME", "Apply $CODEX_HOME/NAME.config.toml, below the other flags"},
      {"cd", "C", "DIR", "The directory that calls work in, and that relative paths start at"},
  };
}

Flags foreign_flags() {
  return {{"search"},
          {"oss"},
          {"yolo"},
          {"full-auto"},
          {"approve-for-me"},
          {"not-so-yolo"},
          {"dangerously-bypass-approvals-and-sandbox"},
          {"dangerously-bypass-hook-trust"},
          {"no-alt-screen"},
          {"image", "i", "FILE"},
          {"local-provider", "", "NAME"},
          {"add-dir", "", "DIR"},
          {"remote", "", "ADDRESS"},
          {"remote-auth-token-env", "", "NAME"}};
}

}  // namespace shim::app
