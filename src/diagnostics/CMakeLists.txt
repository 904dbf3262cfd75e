shim_layer(diagnostics USES shim_codex)
