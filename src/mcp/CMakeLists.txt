shim_layer(mcp USES shim_rpc)
