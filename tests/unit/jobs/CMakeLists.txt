shim_unit_tests(jobs USES shim_tools_jobs)
