find_package(CLI11 REQUIRED)
find_package(spdlog REQUIRED)
pkg_check_modules(DAEMON_LIBRARIES REQUIRED IMPORTED_TARGET libsystemd prometheus-cpp-pull)
find_library(MILTER_LIBRARY milter REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
add_library(nbmilter_daemon STATIC ${sources})
target_compile_definitions(nbmilter_daemon PUBLIC NBMILTER_VERSION="${PROJECT_VERSION}")
target_link_libraries(nbmilter_daemon PUBLIC nbmilter_config spdlog::spdlog PkgConfig::DAEMON_LIBRARIES
                      ${MILTER_LIBRARY} PRIVATE CLI11::CLI11)

add_executable(nbmilter main.cpp)
target_link_libraries(nbmilter PRIVATE nbmilter_daemon)
set_target_properties(nbmilter PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
