cmake_minimum_required(VERSION 3.23)
project(app LANGUAGES CXX)

find_package(Kokkos REQUIRED)
include(FetchContent)
FetchContent_Declare(thalweg GIT_REPOSITORY "${thalweg_url}" GIT_TAG main)
FetchContent_MakeAvailable(thalweg)
add_executable(app main.cpp)
target_link_libraries(app PRIVATE thalweg::thalweg)
