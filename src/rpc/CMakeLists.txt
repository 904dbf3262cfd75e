shim_layer(rpc USES shim_base)
