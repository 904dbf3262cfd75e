shim_layer(opencode USES shim_os)
