shim_unit_tests(base USES shim_base)
