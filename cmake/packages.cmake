# CPack: one tarball of everything, a .deb of all that needs no MPI, and a .deb of thalweg-mpi.

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_CONTACT "The Thalweg project")
set(CPACK_PACKAGE_VENDOR "${CPACK_PACKAGE_CONTACT}")
set(CPACK_STRIP_FILES ON)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_VERBATIM_VARIABLES ON)

# A program built for one kind of CPU crashes on others, so such a package says so in its version: 0.1.0+march.native.
set(CPACK_PACKAGE_VERSION "${PROJECT_VERSION}")
if(TARGET thalweg_command AND THALWEG_CPU_FLAGS)
  string(REGEX MATCHALL "[A-Za-z0-9]+" words "${THALWEG_CPU_FLAGS}")
  list(JOIN words . instruction_set)
  string(APPEND CPACK_PACKAGE_VERSION "+${instruction_set}")
endif()
set(CPACK_SYSTEM_NAME "${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}")

set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
foreach(component HEADERS MANUAL COMMAND)
  set(CPACK_COMPONENT_${component}_GROUP base)
endforeach()
set(CPACK_DEBIAN_BASE_PACKAGE_NAME thalweg)
set(CPACK_DEBIAN_BASE_DESCRIPTION "The thalweg command, which routes water over elevation models, and the C++ headers.")
set(CPACK_DEBIAN_MPI_PACKAGE_NAME thalweg-mpi)
set(CPACK_DEBIAN_MPI_DESCRIPTION "The thalweg-mpi command, which shares an elevation model among MPI ranks.")
set(CPACK_DEBIAN_MPI_PACKAGE_RECOMMENDS mpi-default-bin)
set(CPACK_THALWEG_MPI_COMMAND "${PROJECT_BINARY_DIR}/bin/thalweg-mpi")
set(CPACK_PROJECT_CONFIG_FILE "${CMAKE_CURRENT_LIST_DIR}/cpack_components.cmake")

include(CPack)
