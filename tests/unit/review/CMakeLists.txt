shim_unit_tests(review USES shim_tools_review)
