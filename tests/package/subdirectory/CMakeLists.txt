cmake_minimum_required(VERSION 3.23)
project(app LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
add_subdirectory(kokkos)
add_subdirectory(thalweg)
add_executable(app main.cpp)
target_link_libraries(app PRIVATE thalweg::thalweg)
