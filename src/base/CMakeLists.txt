shim_layer(base USES Boost::headers)
target_compile_options(shim_base PRIVATE $<$<CONFIG:Release>:-O2>)
set_source_files_properties(version.cpp PROPERTIES
  COMPILE_DEFINITIONS SHIM_VERSION="${PROJECT_VERSION}")
set_source_files_properties(boost_json.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
