# The other projects without Thalweg. It is only configured, for the flags that they must have too.
cmake_minimum_required(VERSION 3.23)
project(app LANGUAGES CXX)

if(EXISTS "${PROJECT_SOURCE_DIR}/kokkos")
  set(CMAKE_CXX_STANDARD 20)
  set(CMAKE_CXX_EXTENSIONS OFF)
  add_subdirectory(kokkos)
else()
  find_package(Kokkos REQUIRED)
endif()

add_executable(app main.cpp)
target_compile_features(app PRIVATE cxx_std_20)
target_link_libraries(app PRIVATE Kokkos::kokkos)
