shim_unit_tests(property USES shim_codex test_support)
