#!/usr/bin/env node
// Runs the native program from this platform's package, with our streams, signals and exit status.
"use strict";

const { spawn } = require("node:child_process");

const platform = `${process.platform}-${process.arch}`;
const file = process.platform === "win32" ? "codex-mcp-shim.exe" : "codex-mcp-shim";
const signals = ["SIGINT", "SIGTERM", "SIGHUP"];

function fail(message) {
  console.error(`codex-mcp-shim: ${message}`);
  process.exit(127);
}

function nativeProgram() {
  try {
    return require.resolve(`codex-mcp-shim-${platform}/bin/${file}`);
  } catch {
    return fail(
      `the package codex-mcp-shim-${platform} is not installed. Install it beside this one, ` +
        "or build from source if there is none for this platform.",
    );
  }
}

// Before the spawn, so that no signal can end us and leave the program running.
for (const signal of signals) process.on(signal, () => child.kill(signal));
const child = spawn(nativeProgram(), process.argv.slice(2), { stdio: "inherit" });

child.on("error", (error) => fail(error.message));
child.on("exit", (code, signal) => {
  process.exitCode = code ?? 1;
  if (signal === null) return;
  process.removeAllListeners(signal);
  process.kill(process.pid, signal);
});
