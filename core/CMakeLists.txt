pkg_check_modules(CORE_LIBRARIES REQUIRED IMPORTED_TARGET icu-uc liburiparser libxxhash libzstd zlib)
pkg_check_modules(ICU_I18N REQUIRED IMPORTED_TARGET icu-i18n)
pkg_check_modules(LIBPSL REQUIRED IMPORTED_TARGET libpsl)
pkg_check_modules(SQLITE REQUIRED IMPORTED_TARGET sqlite3)
# Only its headers: it is loaded when it is first needed.
pkg_check_modules(LIBARCHIVE REQUIRED libarchive)
find_program(PYTHON python3 REQUIRED)

# Made when configuring, so that clang-tidy finds it before any build.
execute_process(COMMAND ${PYTHON} -I ${CMAKE_CURRENT_SOURCE_DIR}/text/list_entities.py entity_list.inc
                WORKING_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR} COMMAND_ERROR_IS_FATAL ANY)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
choose_sources(POSTGRESQL postgresql)
choose_sources(STEMMER stemmer)
add_library(nbmilter_core STATIC ${sources})
compile_by_folder(nbmilter_core)
target_include_directories(nbmilter_core PUBLIC ${PROJECT_SOURCE_DIR}
                           PRIVATE ${LIBARCHIVE_INCLUDE_DIRS} ${LIBPQ_INCLUDE_DIRS} ${CMAKE_CURRENT_BINARY_DIR})
link_for_quick_start(nbmilter_core PkgConfig::ICU_I18N icui18n)
link_for_quick_start(nbmilter_core PkgConfig::LIBPSL psl idn2 unistring)
link_for_quick_start(nbmilter_core PkgConfig::SQLITE sqlite3)
if(WITH_STEMMER)
  target_include_directories(nbmilter_core PRIVATE ${STEMMER_INCLUDE_DIR})
  # Systems differ on the name by which it is loaded.
  execute_process(COMMAND ${CMAKE_OBJDUMP} -p ${STEMMER_LIBRARY} OUTPUT_VARIABLE headers COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX REPLACE ".*SONAME +([^\n]+).*" "\\1" soname "${headers}")
  set_property(SOURCE classifiers/textbook/stemmer.cpp PROPERTY COMPILE_DEFINITIONS NBMILTER_STEMMER_FILE="${soname}")
endif()
target_link_libraries(nbmilter_core PUBLIC fmt::fmt nlohmann_json::nlohmann_json Threads::Threads
                      PkgConfig::CORE_LIBRARIES ${CMAKE_DL_LIBS})
