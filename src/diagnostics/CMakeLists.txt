shim_layer(diagnostics USES shim_codex shim_schema)
