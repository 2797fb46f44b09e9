thalweg_add_program(example_mpi valley.cpp)
target_link_libraries(example_mpi PRIVATE thalweg::mpi)
