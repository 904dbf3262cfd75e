find_package(tomlplusplus CONFIG REQUIRED)
shim_layer(codex_config USES shim_os shim_git shim_codex_messages)
# Only its headers are used, so that the binary needs no shared library.
target_include_directories(shim_codex_config SYSTEM PRIVATE
  $<TARGET_PROPERTY:tomlplusplus::tomlplusplus,INTERFACE_INCLUDE_DIRECTORIES>)
