shim_unit_tests(codex USES shim_codex)
