# cmake --install, and the Debian package that cpack makes of it.
include(CMakePackageConfigHelpers)
set(config_folder "${CMAKE_INSTALL_LIBDIR}/cmake/epipole")

foreach(name scene core host render study vision ar viewer trials)
  if(TARGET epipole_${name})
    install(TARGETS epipole_${name} EXPORT ${name} INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
    install(EXPORT ${name} NAMESPACE epipole:: FILE epipole_${name}.cmake DESTINATION "${config_folder}")
  endif()
endforeach()
install(DIRECTORY include/epipole TYPE INCLUDE)
configure_file(cmake/epipoleConfig.cmake.in epipoleConfig.cmake @ONLY)
write_basic_package_version_file(epipoleConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/Dependencies.cmake "${PROJECT_BINARY_DIR}/epipoleConfig.cmake"
  "${PROJECT_BINARY_DIR}/epipoleConfigVersion.cmake" DESTINATION "${config_folder}")

install(FILES README.md CHANGELOG.md LICENSE TYPE DOC)
install(FILES LICENSE TYPE DOC RENAME copyright)
install(DIRECTORY data docs examples TYPE DOC PATTERN __pycache__ EXCLUDE)
install(FILES src/net/wire.fbs DESTINATION "${CMAKE_INSTALL_DOCDIR}/src/net")
if(NOT EPIPOLE_PROGRAM)
  return()
endif()

install(TARGETS epipole epipole-dicom)
set(manual "${PROJECT_BINARY_DIR}/epipole.1.gz")
add_custom_command(OUTPUT "${manual}" DEPENDS epipole packaging/write-manual
  COMMAND "${PROJECT_SOURCE_DIR}/packaging/write-manual" $<TARGET_FILE:epipole> "${manual}" VERBATIM)
add_custom_target(epipole-manual ALL DEPENDS "${manual}")
install(FILES "${manual}" DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
install(FILES packaging/completion.bash RENAME epipole
  DESTINATION "${CMAKE_INSTALL_DATADIR}/bash-completion/completions")

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Epipole developers")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
  "Draws 3D models and data for monitors, stereo, headsets and light-field panels.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "ffmpeg, libegl1, libgl1, libheif1, liblaszip8, libopengl0")
list(JOIN epipole_needed ", " CPACK_DEBIAN_PACKAGE_SUGGESTS) # For programs that use the library.
if(EPIPOLE_WINDOW)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "fonts-dejavu-core, libpangocairo-1.0-0, opencv-data")
endif()
include(CPack)
