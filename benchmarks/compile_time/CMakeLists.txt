# measure.py takes this source's command from compile_commands.json.
add_library(compile_time_baseline OBJECT EXCLUDE_FROM_ALL baseline.cpp)
target_link_libraries(compile_time_baseline PRIVATE thalweg_program $<TARGET_NAME_IF_EXISTS:thalweg::mpi>)
