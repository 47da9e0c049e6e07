# What `cmake --install` copies, and the Debian package that `cpack` makes of it.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

# As Debian wants it: at the highest level and with no date, which file(ARCHIVE_CREATE) cannot give.
function(larmor_gzip input output)
  execute_process(COMMAND gzip -9n INPUT_FILE ${input} OUTPUT_FILE ${output} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Larmor)
install(TARGETS larmor-cli)
install(TARGETS larmor_compute EXPORT Larmor PUBLIC_HEADER DESTINATION include/larmor)
install(EXPORT Larmor NAMESPACE Larmor:: FILE LarmorConfig.cmake DESTINATION ${package_folder})
write_basic_package_version_file(LarmorConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/LarmorConfigVersion.cmake DESTINATION ${package_folder})

set(doc_folder ${CMAKE_INSTALL_DATAROOTDIR}/doc/larmor)
install(FILES README.md CHANGELOG.md CONTRIBUTING.md DESTINATION ${doc_folder})
install(FILES LICENSE DESTINATION ${doc_folder} RENAME copyright)
install(DIRECTORY docs examples DESTINATION ${doc_folder} PATTERN __pycache__ EXCLUDE)

set(manual resources/desktop/larmor.1)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${manual})
larmor_gzip(${PROJECT_SOURCE_DIR}/${manual} ${PROJECT_BINARY_DIR}/larmor.1.gz)
foreach(program larmor larmor-cli)
  install(FILES ${PROJECT_BINARY_DIR}/larmor.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 RENAME ${program}.1.gz)
endforeach()

if(LARMOR_GUI)
  set(icons ${CMAKE_INSTALL_DATAROOTDIR}/icons/hicolor)
  install(TARGETS larmor)
  install(FILES resources/desktop/larmor.desktop DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/applications)
  install(FILES resources/icons/larmor.svg DESTINATION ${icons}/scalable/apps)
  install(FILES resources/icons/larmor.png DESTINATION ${icons}/256x256/apps)
  # These are opened at run time, so dpkg-shlibdeps cannot see them.
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "qt6-qpa-plugins, libegl-mesa0 | libegl-vendor, libgl1-mesa-dri, fonts-dejavu-core")
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS ffmpeg)
endif()
if(MPI_C_FOUND)
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS openmpi-bin)
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME larmor)
set(CPACK_PACKAGE_CONTACT "The Larmor authors" CACHE STRING "Who made the Debian package, as NAME <ADDRESS>")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "live tracer of charged particles in electric and magnetic fields")
set(CPACK_PACKAGE_DESCRIPTION "Larmor traces test particles through fields that are typed as formulas or read
from files, on the CPU or on an NVIDIA card. The card needs its driver and
NVRTC, which this package does not install; larmor info says what is missing.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)

set(debian ${PROJECT_BINARY_DIR}/debian)
file(WRITE ${debian}/triggers "activate-noawait ldconfig\n")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${debian}/triggers)
string(TIMESTAMP now "%a, %d %b %Y %H:%M:%S +0000" UTC)
file(WRITE ${debian}/changelog
  "larmor (${PROJECT_VERSION}) unstable; urgency=medium\n\n  * See CHANGELOG.md.\n\n -- ${CPACK_PACKAGE_CONTACT}  ${now}\n")
file(MAKE_DIRECTORY ${debian}/doc)
larmor_gzip(${debian}/changelog ${debian}/doc/changelog.gz)
set(CPACK_INSTALLED_DIRECTORIES ${debian}/doc usr/${doc_folder})
include(CPack)
