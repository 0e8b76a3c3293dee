pkg_check_modules(CORE_LIBRARIES REQUIRED IMPORTED_TARGET icu-uc icu-i18n libpsl liburiparser libxxhash libzstd zlib sqlite3)
# Only their headers: each is loaded when it is first needed.
pkg_check_modules(LATE_LIBRARIES REQUIRED libarchive libpq)
find_library(STEMMER_LIBRARY stemmer REQUIRED)
# Static, with the reference BLAS: a system's OpenBLAS starts threads at load, before `serve` has blocked its
# signals, and sums in an order of its own.
find_library(LINEAR_LIBRARY liblinear.a REQUIRED)
find_library(BLAS_LIBRARY libblas.a PATHS /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/blas NO_DEFAULT_PATH REQUIRED)
find_program(PYTHON python3 REQUIRED)

# Made when configuring, so that clang-tidy finds it before any build.
execute_process(COMMAND ${PYTHON} -I ${CMAKE_CURRENT_SOURCE_DIR}/text/list_entities.py entity_list.inc
                WORKING_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR} COMMAND_ERROR_IS_FATAL ANY)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(nbmilter_core STATIC ${sources})
target_include_directories(nbmilter_core PUBLIC ${PROJECT_SOURCE_DIR} ${LATE_LIBRARIES_INCLUDE_DIRS}
                           PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(nbmilter_core PUBLIC fmt::fmt nlohmann_json::nlohmann_json Threads::Threads
                      PkgConfig::CORE_LIBRARIES ${STEMMER_LIBRARY} ${LINEAR_LIBRARY} ${BLAS_LIBRARY})
