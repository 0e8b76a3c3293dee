# What is installed, and the Debian package. The shipped snippets name paths under /usr.
if(CMAKE_INSTALL_PREFIX_INITIALIZED_TO_DEFAULT)
  set(CMAKE_INSTALL_PREFIX /usr CACHE PATH "Where to install" FORCE)
endif()

install(TARGETS nbmilter DESTINATION bin)
install(FILES nbmilter.service nbmilter-train.service nbmilter-train.timer DESTINATION lib/systemd/system)
install(FILES sysusers.conf DESTINATION lib/sysusers.d RENAME nbmilter.conf)
install(FILES tmpfiles.conf DESTINATION lib/tmpfiles.d RENAME nbmilter.conf)
install(FILES completion.bash DESTINATION share/bash-completion/completions RENAME nbmilter)
install(DIRECTORY ../config/ DESTINATION share/nbmilter
        REGEX "\\.(h|cpp|txt)$" EXCLUDE
        PATTERN nbmilter-report PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE
                                            WORLD_READ WORLD_EXECUTE)
install(DIRECTORY ../docs/ DESTINATION share/doc/nbmilter FILES_MATCHING PATTERN *.md)
configure_file(install.cmake.in install.cmake @ONLY)
install(SCRIPT ${CMAKE_CURRENT_BINARY_DIR}/install.cmake)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_SET_DESTDIR ON)
set(CPACK_INSTALL_PREFIX /usr)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_SOURCE_DIR}/package.cmake)
set(CPACK_PACKAGE_CONTACT "The nbmilter project <nbmilter@localhost>")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION mail)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "A milter daemon that learns from a site's own mail, then tags or rejects spam.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS
    "libarchive13t64 | libarchive13, libpq5, procps, systemd | systemd-sysusers, systemd | systemd-tmpfiles")
set(CPACK_DEBIAN_PACKAGE_ENHANCES "postfix, sendmail, dovecot-sieve")
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
file(GLOB CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA debian/*)
include(CPack)
