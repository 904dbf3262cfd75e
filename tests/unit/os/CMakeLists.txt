shim_unit_tests(os USES shim_os)
