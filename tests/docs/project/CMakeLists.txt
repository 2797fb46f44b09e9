# Compiles the manual's C++. extract.py says how to write it.
cmake_minimum_required(VERSION 3.23)
project(thalweg_docs LANGUAGES CXX)

find_package(Kokkos REQUIRED)
add_subdirectory(../../.. thalweg)

set(source "${PROJECT_BINARY_DIR}/manual.cpp")
execute_process(COMMAND "${THALWEG_PYTHON}" "${PROJECT_SOURCE_DIR}/../extract.py" "${source}"
                COMMAND_ERROR_IS_FATAL ANY)

add_library(manual OBJECT "${source}")
target_include_directories(manual PRIVATE ..)
target_link_libraries(manual PRIVATE thalweg::thalweg)
target_compile_options(manual PRIVATE -Wno-shadow -Wno-unused)
if(NOT Kokkos_DEVICES MATCHES "CUDA|HIP")
  target_compile_options(manual PRIVATE -fsyntax-only)
endif()
if(TARGET thalweg::mpi)
  target_link_libraries(manual PRIVATE thalweg::mpi)
  target_compile_definitions(manual PRIVATE THALWEG_DOCS_WITH_MPI)
endif()
