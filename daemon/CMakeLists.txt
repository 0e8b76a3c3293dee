find_package(CLI11 REQUIRED)
find_package(spdlog REQUIRED)
find_library(MILTER_LIBRARY milter REQUIRED)
find_path(MILTER_INCLUDE_DIR libmilter/mfapi.h REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
choose_sources(PROMETHEUS metrics)
choose_sources(SYSTEMD systemd)
add_library(nbmilter_daemon STATIC ${sources})
compile_by_folder(nbmilter_daemon)
target_compile_definitions(nbmilter_daemon PUBLIC NBMILTER_VERSION="${PROJECT_VERSION}")
target_include_directories(nbmilter_daemon SYSTEM PUBLIC ${MILTER_INCLUDE_DIR} PRIVATE ${LIBSYSTEMD_INCLUDE_DIRS})
# A copy of fmt inside spdlog would clash with ours.
target_compile_definitions(nbmilter_daemon PRIVATE SPDLOG_FMT_EXTERNAL)
# One file uses spdlog, and its shared library would slow the start of every command.
target_link_libraries(nbmilter_daemon PUBLIC nbmilter_config ${MILTER_LIBRARY}
                      PRIVATE CLI11::CLI11 spdlog::spdlog_header_only)
if(WITH_PROMETHEUS)
  target_include_directories(nbmilter_daemon SYSTEM PRIVATE ${CIVETWEB_INCLUDE_DIR})
  target_link_libraries(nbmilter_daemon PRIVATE PkgConfig::PROMETHEUS)
endif()

add_executable(nbmilter main.cpp)
target_link_libraries(nbmilter PRIVATE nbmilter_daemon)
if(NBMILTER_STATIC_ARCHIVES AND NOT NBMILTER_SANITIZE)
  # The compiler's libstdc++ may be newer than that of the host that gets the package. Shared libraries keep
  # to the host's, since this copy is not exported.
  target_link_options(nbmilter PRIVATE -static-libstdc++ LINKER:--exclude-libs,libstdc++.a)
endif()
set_target_properties(nbmilter PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
                                          INSTALL_RPATH_USE_LINK_PATH ON)
