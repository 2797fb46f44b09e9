# For the races preset. With one OpenMP thread, as ThreadSanitizer cannot see the barriers of libgomp, the only threads
# are those that play a GPU's team.
if(NOT CMAKE_CXX_FLAGS_DEBUG MATCHES "sanitize=thread")
  return()
endif()

add_test(NAME races.gemm COMMAND test_gemm_teams)
foreach(module flow landscape layers spread)
  add_test(NAME races.${module} COMMAND test_${module} [teams])
endforeach()
foreach(module flow gemm landscape layers spread)
  thalweg_test_threads(races.${module} 1)
endforeach()
