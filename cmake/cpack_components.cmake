# CPack reads this as it runs. scripts/run does not build thalweg-mpi, whose package would then be empty.
if(NOT EXISTS "${CPACK_THALWEG_MPI_COMMAND}")
  list(REMOVE_ITEM CPACK_COMPONENTS_ALL mpi)
endif()
