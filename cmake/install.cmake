# Install rules. Nothing installed names the prefix, so it may be moved.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_folder "${CMAKE_INSTALL_DATADIR}/cmake/thalweg")
configure_file(cmake/thalwegConfig.cmake.in thalwegConfig.cmake @ONLY)
write_basic_package_version_file(thalwegConfigVersion.cmake COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)
install(TARGETS thalweg EXPORT thalwegTargets FILE_SET HEADERS COMPONENT headers
        INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(EXPORT thalwegTargets NAMESPACE thalweg:: DESTINATION "${package_folder}" COMPONENT headers)
install(FILES "${PROJECT_BINARY_DIR}/thalwegConfig.cmake" "${PROJECT_BINARY_DIR}/thalwegConfigVersion.cmake"
              cmake/hopper.cmake DESTINATION "${package_folder}" COMPONENT headers)

set(manual_folder "${CMAKE_INSTALL_DATADIR}/doc/thalweg")
install(FILES README.md CHANGELOG.md CONTRIBUTING.md DESTINATION "${manual_folder}" COMPONENT manual)
install(DIRECTORY docs examples DESTINATION "${manual_folder}" COMPONENT manual PATTERN CMakeLists.txt EXCLUDE)

if(TARGET thalweg_command)
  install(TARGETS thalweg_command COMPONENT command)
endif()
if(TARGET thalweg_mpi_command)
  install(TARGETS thalweg_mpi_command COMPONENT mpi OPTIONAL)  # scripts/run does not build it
endif()
