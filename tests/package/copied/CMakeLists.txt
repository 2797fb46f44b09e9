cmake_minimum_required(VERSION 3.23)
project(app LANGUAGES CXX)

find_package(Kokkos REQUIRED)
add_executable(app main.cpp)
target_include_directories(app PRIVATE include)  # holds the copy, include/thalweg
target_compile_features(app PRIVATE cxx_std_20)
target_link_libraries(app PRIVATE Kokkos::kokkos)
