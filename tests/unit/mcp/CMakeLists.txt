shim_unit_tests(mcp USES shim_mcp)
