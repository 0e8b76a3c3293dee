# What is installed, and the Debian package.
install(TARGETS nbmilter)
install(FILES completion.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME nbmilter)
install(DIRECTORY ../config/ DESTINATION ${CMAKE_INSTALL_DATADIR}/nbmilter
        REGEX "\\.(h|cpp|txt)$" EXCLUDE
        PATTERN nbmilter-report PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE
                                            WORLD_READ WORLD_EXECUTE)
install(FILES ../docs/nbmilter.yaml.5 DESTINATION ${CMAKE_INSTALL_MANDIR}/man5)
install(FILES ../docs/nbmilter.8 DESTINATION ${CMAKE_INSTALL_MANDIR}/man8)
# Laid out as in the source, so that the links work.
file(GLOB pages CONFIGURE_DEPENDS ../docs/*.md)
install(FILES ../README.md ../CHANGELOG.md TYPE DOC)
install(FILES ${pages} DESTINATION ${CMAKE_INSTALL_DOCDIR}/docs)
if(WITH_SYSTEMD)
  # systemd reads lib, even where libraries go to lib64.
  install(FILES nbmilter.service nbmilter-train.service nbmilter-train.timer DESTINATION lib/systemd/system)
  install(FILES sysusers.conf DESTINATION lib/sysusers.d RENAME nbmilter.conf)
  install(FILES tmpfiles.conf DESTINATION lib/tmpfiles.d RENAME nbmilter.conf)
endif()
configure_file(install.cmake.in install.cmake @ONLY)
install(SCRIPT ${CMAKE_CURRENT_BINARY_DIR}/install.cmake)

if(NOT CMAKE_INSTALL_PREFIX STREQUAL "/usr" OR NOT WITH_SYSTEMD)
  return()
endif()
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
# dpkg-shlibdeps cannot see the libraries that are loaded late.
string(JOIN ", " CPACK_DEBIAN_PACKAGE_DEPENDS
       "libarchive13t64 | libarchive13" libcivetweb1 libpq5 libstemmer0d libsystemd0
       procps "systemd | systemd-sysusers" "systemd | systemd-tmpfiles")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS sqlite3) # for backups
set(CPACK_DEBIAN_PACKAGE_ENHANCES "postfix, sendmail, dovecot-sieve")
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
file(GLOB CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA debian/*)
include(CPack)
