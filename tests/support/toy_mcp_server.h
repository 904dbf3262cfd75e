#pragma once

#include "support/checks.h"

namespace shim::test {

/// Writes an MCP server for Codex to call, and returns the lines of config.toml that name it `toy`.
/// `look` succeeds, `flop` gives an error result, `boom` a JSON-RPC error, and `risky` needs an
/// approval. `form` and `link` ask the user, and return the answer.
inline std::string toy_mcp_server(const std::filesystem::path& folder) {
  const auto program = write_script(folder / "toy-server", R"sh(
say() { printf '{"jsonrpc":"2.0","id":%s,%s}\n' "$id" "$1"; }
text() { say '"result":{"content":[{"type":"text","text":"'"$1"'"}]'"$2"'}'; }
tool() { printf '{"name":"%s","inputSchema":{"type":"object"},"annotations":{"readOnlyHint":%s}}' "$@"; }
ask() {
  printf '{"jsonrpc":"2.0","id":"q","method":"elicitation/create","params":%s}\n' "$1"
  read -r answer
  text "$(printf %s "$answer" | tr -d '"')"
}
while read -r line; do
  id=${line#*\"id\":}
  id=${id%%,*}
  case $line in
    *'"initialize"'*) say '"result":{"protocolVersion":"2025-11-25","capabilities":{"tools":{}},"serverInfo":{"name":"toy","version":"1"}}' ;;
    *'"tools/list"'*) say '"result":{"tools":['"$(for name in look flop boom form link; do tool $name true; printf ,; done; tool risky false)"']}' ;;
    *'"name":"look"'* | *'"name":"risky"'*) text seen ;;
    *'"name":"flop"'*) text flopped ',"isError":true' ;;
    *'"name":"form"'*) ask '{"message":"Your name?","requestedSchema":{"type":"object","properties":{"name":{"type":"string"}}}}' ;;
    *'"name":"link"'*) ask '{"mode":"url","message":"Sign in","url":"https://example.invalid/in","elicitationId":"e1"}' ;;
    *'"id":'*) say '"error":{"code":-32601,"message":"boom"}' ;;
  esac
done)sh");
  return cat("mcp_servers.toy.command = \"", program.string(),
             "\"\nmcp_servers.toy.required = true\n");
}

}  // namespace shim::test
