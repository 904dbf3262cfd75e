shim_layer(jobs USES shim_codex)
