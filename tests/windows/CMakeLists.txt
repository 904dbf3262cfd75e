add_executable(puppet puppet/main.cpp)
target_link_libraries(puppet PRIVATE shim_os)

# Rust programs need this library of Windows 10, which Wine 8 lacks.
add_library(bcryptprimitives SHARED wine/bcryptprimitives.cpp wine/unlock_file.cpp)
target_link_options(bcryptprimitives PRIVATE -static)
set_target_properties(bcryptprimitives PROPERTIES PREFIX "")

set_target_properties(puppet bcryptprimitives PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)

shim_test_program(windows_tests USES test_support)
add_dependencies(windows_tests puppet bcryptprimitives codex-mcp-shim)
add_test(NAME windows COMMAND windows_tests)
set_tests_properties(windows PROPERTIES TIMEOUT 900)
