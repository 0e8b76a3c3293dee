find_package(GTest REQUIRED)

# Runs a command with NBMILTER_TEST_POSTGRESQL set to the URI of a private server.
set(beside_postgresql
    ${CMAKE_COMMAND} -E env PYTHONPATH=${PROJECT_SOURCE_DIR}/docs:${CMAKE_CURRENT_SOURCE_DIR}/e2e
    /usr/bin/python3 -B -m harness.postgresql)

# The programs with suites named *Threads*, which also run under ThreadSanitizer.
add_custom_target(threaded_tests)

# One program for each folder, so that work on one part builds only its tests.
file(GLOB_RECURSE folders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.cpp)
list(TRANSFORM folders REPLACE "/[^/]*$" "")
list(REMOVE_DUPLICATES folders)
foreach(folder ${folders})
  string(REPLACE "/" "_" program "${folder}_test")
  string(REGEX MATCH "^[a-z]+" layer ${folder})
  file(GLOB sources ${folder}/*_test.cpp)
  add_executable(${program} ${sources})
  compile_by_folder(${program})
  # Optimizing a test takes longer than running it.
  target_compile_options(${program} PRIVATE -O0)
  target_link_libraries(${program} PRIVATE nbmilter_${layer} GTest::gmock_main)

  set(command $<TARGET_FILE:${program}>)
  if(folder STREQUAL core/store)
    list(PREPEND command ${beside_postgresql})
  endif()
  add_test(NAME ${program} COMMAND ${command} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})

  foreach(source ${sources})
    file(STRINGS ${source} threaded REGEX "^TEST[_A-Z]*\\([A-Za-z]*Threads")
    if(threaded)
      add_dependencies(threaded_tests ${program})
      set_tests_properties(${program} PROPERTIES LABELS threads)
    endif()
  endforeach()
endforeach()

# A build that leaves parts out uses these stand-ins. Linked first, they take the place of the libraries' own.
file(GLOB_RECURSE stand_ins CONFIGURE_DEPENDS ../core/no_*.cpp ../daemon/no_*.cpp)
target_sources(daemon_left_out_test PRIVATE ${stand_ins})

file(GLOB tool_lists CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(tool_list ${tool_lists})
  cmake_path(GET tool_list PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
