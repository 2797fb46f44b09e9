if(NOT TARGET thalweg::mpi)
  return()
endif()

add_executable(test_mpi errors.cpp layers.cpp ranks.cpp results.cpp scarcity.cpp subject.cpp)
target_link_libraries(test_mpi PRIVATE thalweg_test_main thalweg::mpi)
target_precompile_headers(test_mpi REUSE_FROM thalweg_test_main)

# Open MPI on this machine's shared memory and loopback alone, with more ranks than cores, and as root in containers.
# It never frees some of its memory.
set(environment OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_oob_tcp_if_include=lo
    OMPI_MCA_btl_vader_single_copy_mechanism=none OMPI_MCA_rmaps_base_oversubscribe=1 OMPI_MCA_mpi_yield_when_idle=1
    OMPI_MCA_hwloc_base_binding_policy=none OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
    PRTE_MCA_prte_if_include=lo PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
    PRTE_MCA_hwloc_default_binding_policy=none ASAN_OPTIONS=detect_leaks=0)

# test_on_ranks(<test> <threads a rank>): a hang is a failure.
function(test_on_ranks test threads)
  thalweg_test_threads(${test} ${threads})
  set_property(TEST ${test} APPEND PROPERTY ENVIRONMENT ${environment})
  set_tests_properties(${test} PROPERTIES TIMEOUT 900 SKIP_RETURN_CODE 77)
endfunction()

set(mpirun "${MPIEXEC_EXECUTABLE}" ${MPIEXEC_NUMPROC_FLAG})
# A rank that fails by itself is out of step with the others, so it stops at once and ends them.
foreach(ranks 1 2 3 4 7)
  add_test(NAME mpi.ranks${ranks} COMMAND ${mpirun} ${ranks} $<TARGET_FILE:test_mpi> --abort)
  add_test(NAME mpi.real_dems.ranks${ranks}
           COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/../flow/real_dems.sh" ${mpirun} ${ranks} $<TARGET_FILE:test_mpi> --abort)
  test_on_ranks(mpi.ranks${ranks} 1)
  test_on_ranks(mpi.real_dems.ranks${ranks} 2)
endforeach()

if(TARGET example_mpi)
  add_test(NAME example_mpi COMMAND ${mpirun} 3 $<TARGET_FILE:example_mpi>)
  test_on_ranks(example_mpi 1)
  set_tests_properties(example_mpi PROPERTIES LABELS compiles)
endif()

if(TARGET thalweg_mpi_command)
  foreach(suite command studies)
    thalweg_add_pytest(mpi.${suite} test_${suite}.py)
    test_on_ranks(mpi.${suite} 2)
    set_property(TEST mpi.${suite} APPEND PROPERTY ENVIRONMENT "PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}/../command"
                 THALWEG_COMMAND=$<TARGET_FILE:thalweg_command> THALWEG_MPI_COMMAND=$<TARGET_FILE:thalweg_mpi_command>
                 "THALWEG_MPIRUN=${MPIEXEC_EXECUTABLE}")
  endforeach()
endif()
