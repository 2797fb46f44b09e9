find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND "${Python_EXECUTABLE}" -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
if(THALWEG_BUILD_TESTS)
  add_compile_options($<$<CONFIG:Release>:-O1>)  # as the tests are; the test of the wheel runs them all again
endif()

nanobind_add_module(thalweg_python NB_STATIC NB_SUPPRESS_WARNINGS NOMINSIZE)
set_target_properties(thalweg_python PROPERTIES OUTPUT_NAME _core INSTALL_RPATH "$ORIGIN/lib"
                                                LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/thalweg")

# The bindings are compiled once for each execution space.
set(bindings bindings/call.cpp bindings/depressions.cpp bindings/flow.cpp bindings/gemm.cpp bindings/landscape.cpp
             bindings/layers.cpp bindings/spread.cpp)
add_library(thalweg_on_host INTERFACE)
target_compile_definitions(thalweg_on_host INTERFACE THALWEG_PYTHON_SPACE=Kokkos::DefaultHostExecutionSpace)
thalweg_add_kernels(thalweg_host ${bindings} bindings/module.cpp LINK thalweg_program thalweg_on_host nanobind-static)
if("CUDA" IN_LIST Kokkos_DEVICES)
  set(on_cuda thalweg_cuda thalweg_cuda_gemm)
  list(REMOVE_ITEM bindings bindings/gemm.cpp)
  add_library(thalweg_cuda OBJECT ${bindings})
  add_library(thalweg_cuda_gemm OBJECT bindings/gemm.cpp)
  thalweg_use_sm_90a(thalweg_cuda_gemm)
  foreach(library IN LISTS on_cuda)
    target_compile_definitions(${library} PRIVATE THALWEG_PYTHON_SPACE=Kokkos::Cuda)
    target_link_libraries(${library} PRIVATE thalweg_program nanobind-static)
  endforeach()
endif()
thalweg_link_kernels(thalweg_python KERNELS thalweg_host LINK ${on_cuda}
                     INSTALL thalweg/lib lib python)

# With these links, the build tree's python folder is a package that can be imported.
file(GLOB modules CONFIGURE_DEPENDS thalweg/*.py)
file(MAKE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/thalweg")
foreach(module IN LISTS modules)
  cmake_path(GET module FILENAME name)
  file(CREATE_LINK "${module}" "${CMAKE_CURRENT_BINARY_DIR}/thalweg/${name}" SYMBOLIC)
endforeach()

if(SKBUILD)
  install(TARGETS thalweg_python RUNTIME_DEPENDENCY_SET thalweg_python_needs DESTINATION thalweg COMPONENT python)
  # A wheel brings its own OpenMP runtime, and its Kokkos if that is a shared library.
  install(RUNTIME_DEPENDENCY_SET thalweg_python_needs DESTINATION thalweg/lib COMPONENT python
          PRE_INCLUDE_REGEXES "^lib(g?omp|kokkos)" PRE_EXCLUDE_REGEXES ".")
endif()
