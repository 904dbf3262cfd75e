shim_layer(tools_opencode USES shim_mcp shim_opencode)
