add_library(no_cpu_flags OBJECT no_cpu_flags.cpp)
target_link_libraries(no_cpu_flags PRIVATE thalweg::thalweg)

thalweg_add_test(core large_views.cpp mixed_flags.cpp occupancy.cpp workspace.cpp)
target_link_libraries(test_core PRIVATE no_cpu_flags)
