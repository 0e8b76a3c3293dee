find_package(yaml-cpp REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(nbmilter_config STATIC ${sources})
target_link_libraries(nbmilter_config PUBLIC nbmilter_core PRIVATE yaml-cpp)
