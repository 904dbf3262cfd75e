shim_unit_tests(rpc USES shim_rpc)
