thalweg_add_benchmark(merge merge.cpp)

if(TARGET thalweg::mpi)
  thalweg_add_benchmark(mpi scaling.cpp)
  target_link_libraries(bench_mpi PRIVATE thalweg::mpi)
endif()
