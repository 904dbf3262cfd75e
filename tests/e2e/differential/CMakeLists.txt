set(SHIM_CODEX_RELEASES ${SHIM_NEWEST_CODEX})
shim_e2e_tests(differential)
