find_package(Threads REQUIRED)

thalweg_add_test(tools calls_arrays.cpp calls_terrain.cpp promises.cpp)
target_link_libraries(test_tools PRIVATE Threads::Threads)
target_compile_options(test_tools PRIVATE -O0)  # every kernel of the library is compiled here, and run on little data
