pkg_check_modules(YAML_CPP REQUIRED IMPORTED_TARGET yaml-cpp)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(nbmilter_config STATIC ${sources})
target_link_libraries(nbmilter_config PUBLIC nbmilter_core)
link_for_quick_start(nbmilter_config PkgConfig::YAML_CPP yaml-cpp)
foreach(folder CONFIG_FOLDER STATE_FOLDER SNIPPET_FOLDER)
  set_property(SOURCE install_paths.cpp APPEND PROPERTY COMPILE_DEFINITIONS NBMILTER_${folder}="${${folder}}")
endforeach()
