shim_unit_tests(legacy USES shim_tools_legacy)
