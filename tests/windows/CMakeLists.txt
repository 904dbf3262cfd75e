add_executable(puppet puppet/main.cpp)
target_link_libraries(puppet PRIVATE shim_os)
set_target_properties(puppet PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)

shim_unit_tests(windows USES shim_codex)
add_dependencies(unit_windows puppet)
