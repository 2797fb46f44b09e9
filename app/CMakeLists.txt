find_package(GDAL 3.5 REQUIRED)
find_package(CLI11 REQUIRED)
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(ISAL REQUIRED IMPORTED_TARGET libisal)

# All but the kernels of compute/, and what alone/ and mpi/ each define: the ranks, `on_grid` and main.
file(GLOB_RECURSE parts CONFIGURE_DEPENDS base/*.cpp commands/*.cpp files/*.cpp picture/*.cpp place/*.cpp)
add_library(thalweg_terrain STATIC ${parts})
target_include_directories(thalweg_terrain PUBLIC .)
target_link_libraries(thalweg_terrain PUBLIC thalweg_program GDAL::GDAL Threads::Threads PRIVATE CLI11::CLI11 PkgConfig::ISAL)
# These change no value, and let the loops over rows be vectorised.
target_compile_options(thalweg_terrain PRIVATE -fno-trapping-math -fno-math-errno PUBLIC -fopenmp-simd)
target_precompile_headers(thalweg_terrain PRIVATE <Kokkos_Core.hpp> <filesystem> base/gdal.hpp base/report.hpp place/ground.hpp)
if("CUDA" IN_LIST Kokkos_DEVICES)
  target_compile_options(thalweg_terrain PUBLIC "SHELL:-include \"${CMAKE_CURRENT_SOURCE_DIR}/base/nvcc_prelude.hpp\"")
endif()

file(GLOB kernels CONFIGURE_DEPENDS compute/*.cpp compute/in_turn/*.cpp)
thalweg_add_kernels(thalweg_compute ${kernels} LINK thalweg_terrain)

# compute/spanning is compiled for each program, with the <on_grid.hpp> of its folder.
function(add_command target program folder component)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp compute/spanning/*.cpp)
  add_library(${target}_folder INTERFACE)
  target_include_directories(${target}_folder INTERFACE ${folder})
  thalweg_add_kernels(${target}_own ${sources} LINK thalweg_terrain ${target}_folder ${ARGN})
  add_executable(${target})
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${program})
  thalweg_link_kernels(${target} KERNELS ${target}_own thalweg_compute
                       INSTALL lib/thalweg ../lib/thalweg ${component})
endfunction()

add_command(thalweg_command thalweg alone command)
if(TARGET thalweg::mpi)
  add_command(thalweg_mpi_command thalweg-mpi mpi mpi thalweg::mpi)
endif()
