add_executable(idle_filter idle_filter.cpp)
target_include_directories(idle_filter SYSTEM PRIVATE ${MILTER_INCLUDE_DIR})
target_link_libraries(idle_filter PRIVATE ${MILTER_LIBRARY} Threads::Threads)

add_executable(history_load EXCLUDE_FROM_ALL history_load.cpp)
target_link_libraries(history_load PRIVATE nbmilter_daemon)
