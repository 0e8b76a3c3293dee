# The folders that the program and the installed files name.
include(GNUInstallDirs)

# Under /usr/local as under /usr, a service keeps its config in /etc and its state in /var.
if(CMAKE_INSTALL_PREFIX STREQUAL "/usr/local")
  cmake_path(ABSOLUTE_PATH CMAKE_INSTALL_SYSCONFDIR BASE_DIRECTORY / OUTPUT_VARIABLE CMAKE_INSTALL_FULL_SYSCONFDIR)
  cmake_path(ABSOLUTE_PATH CMAKE_INSTALL_LOCALSTATEDIR BASE_DIRECTORY /
             OUTPUT_VARIABLE CMAKE_INSTALL_FULL_LOCALSTATEDIR)
endif()

set(CONFIG_FOLDER ${CMAKE_INSTALL_FULL_SYSCONFDIR}/nbmilter)
set(STATE_FOLDER ${CMAKE_INSTALL_FULL_LOCALSTATEDIR}/lib/nbmilter)
set(SNIPPET_FOLDER ${CMAKE_INSTALL_FULL_DATADIR}/nbmilter)
