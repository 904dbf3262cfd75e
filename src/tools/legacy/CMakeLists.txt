shim_layer(tools_legacy USES shim_tools_common)
