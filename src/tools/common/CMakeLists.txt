shim_layer(tools_common USES shim_mcp shim_codex)
