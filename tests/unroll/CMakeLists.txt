thalweg_add_test(unroll unroll.cpp)

# add_probe(<name> <compiler> <flag>...) checks the hints in what that command makes of probe.cpp.
function(add_probe name)
  set(includes "-I$<JOIN:$<TARGET_PROPERTY:test_unroll,INCLUDE_DIRECTORIES>,;-I>")
  add_test(NAME unroll.${name} COMMAND ${CMAKE_COMMAND} "-DCOMPILE=${ARGN};${includes}" -DOUTPUT=${name}.s
                                       -P "${CMAKE_CURRENT_SOURCE_DIR}/count_marks.cmake")
  set_tests_properties(unroll.${name} PROPERTIES LABELS compiles)
endfunction()

if("CUDA" IN_LIST Kokkos_DEVICES)
  find_program(THALWEG_NVCC nvcc)
  if(THALWEG_NVCC)
    add_probe(ptx "${THALWEG_NVCC}" -x cu --extended-lambda -ptx)
  endif()
elseif("HIP" IN_LIST Kokkos_DEVICES)
  add_probe(amdgcn "${CMAKE_CXX_COMPILER}" -x hip --offload-arch=gfx90a --cuda-device-only -S)
else()
  add_probe(assembly "${CMAKE_CXX_COMPILER}" -S)
  if(THALWEG_CLANG)
    add_probe(clang_assembly "${THALWEG_CLANG}" -S)
  endif()
endif()
