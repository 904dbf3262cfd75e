shim_layer(tools_review USES shim_tools_common)
