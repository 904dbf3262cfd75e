find_package(cxxopts CONFIG REQUIRED)
file(GLOB toolsets CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/src/tools
  ${PROJECT_SOURCE_DIR}/src/tools/*/CMakeLists.txt)
list(TRANSFORM toolsets REPLACE "(.*)/.*" "shim_tools_\\1")
shim_layer(app USES ${toolsets} shim_diagnostics)
target_link_libraries(shim_app PRIVATE cxxopts::cxxopts)

add_executable(codex-mcp-shim main/main.cpp)
target_link_libraries(codex-mcp-shim PRIVATE shim_app)
set_target_properties(codex-mcp-shim PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
install(TARGETS codex-mcp-shim)
