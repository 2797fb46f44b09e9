# thalweg_use_sm_90a(<target>...) compiles the targets for sm_90a where Kokkos asks for sm_90, so that `gemm` has the
# fastest tensor-core instructions of an H100. With any other Kokkos it does nothing.
# Kokkos's compiler wrapper takes only one architecture, so the letter is added to Kokkos's own flag.
function(thalweg_use_sm_90a)
  if(NOT TARGET Kokkos::kokkoscore)
    return()
  endif()
  get_target_property(core Kokkos::kokkoscore ALIASED_TARGET)
  if(NOT core)
    set(core Kokkos::kokkoscore)
  endif()
  get_target_property(flags ${core} INTERFACE_COMPILE_OPTIONS)
  if(flags MATCHES "arch=sm_90([;>]|$)")
    string(REPLACE "arch=sm_90" "arch=sm_90$<$<BOOL:$<TARGET_PROPERTY:THALWEG_SM_90A>>:a>" flags "${flags}")
    set_target_properties(${core} PROPERTIES INTERFACE_COMPILE_OPTIONS "${flags}")
  endif()
  set_target_properties(${ARGN} PROPERTIES THALWEG_SM_90A ON)
endfunction()
