shim_layer(schema USES shim_base)
