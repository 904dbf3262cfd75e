shim_unit_tests(schema USES shim_schema test_support)
