# The generator, and the library shim_protocol that it writes.

set(SHIM_GENERATOR "" CACHE FILEPATH "A shim-codegen built for this machine, for cross builds")

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
add_library(shim_codegen STATIC EXCLUDE_FROM_ALL ${sources})
target_link_libraries(shim_codegen PUBLIC shim_schema)
target_include_directories(shim_codegen PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
add_executable(shim-codegen EXCLUDE_FROM_ALL main.cpp)
target_link_libraries(shim-codegen PRIVATE shim_codegen)
# It runs once a build, so optimising it would cost more than it saves.
target_compile_options(shim_codegen PRIVATE -O0)
target_compile_options(shim-codegen PRIVATE -O0)

if(SHIM_GENERATOR)
  set(generator ${SHIM_GENERATOR})
else()
  set(generator shim-codegen)
endif()

set(schema ${PROJECT_SOURCE_DIR}/schema/app-server.json)
file(GLOB manifest CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/schema/manifest/*.json)
set(generated ${PROJECT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated}/codex)
add_custom_command(
  OUTPUT ${generated}/codex/protocol.h ${generated}/codex/protocol.cpp
  COMMAND ${generator} generate ${schema} ${generated}/codex ${manifest}
  DEPENDS ${generator} ${schema} ${manifest}
  COMMENT "Generating app-server's types"
  VERBATIM)

add_library(shim_protocol STATIC ${generated}/codex/protocol.cpp)
target_link_libraries(shim_protocol PUBLIC shim_base)
target_include_directories(shim_protocol PUBLIC ${generated} runtime)
