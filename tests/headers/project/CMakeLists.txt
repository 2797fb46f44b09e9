# One program, with a translation unit for each public header alone and one for all of them. It links only if no header
# defines a name that two translation units may not share.
cmake_minimum_required(VERSION 3.23)
project(thalweg_headers LANGUAGES CXX)

set(root "${PROJECT_SOURCE_DIR}/../../..")
add_subdirectory("${root}" thalweg)

file(GLOB_RECURSE headers RELATIVE "${root}/include" "${root}/include/thalweg/*.hpp")
list(FILTER headers EXCLUDE REGEX "/detail/")
if(NOT TARGET thalweg::mpi)
  list(FILTER headers EXCLUDE REGEX "^thalweg/mpi")
endif()

add_executable(headers)
foreach(header IN LISTS headers)
  set(line "#include <${header}>\n")
  string(APPEND all_lines "${line}")
  file(CONFIGURE OUTPUT ${header}.cpp CONTENT "${line}${line}")  # twice, to try its guard
  target_sources(headers PRIVATE "${PROJECT_BINARY_DIR}/${header}.cpp")
endforeach()
file(CONFIGURE OUTPUT main.cpp CONTENT "${all_lines}int main() {}\n")
target_sources(headers PRIVATE "${PROJECT_BINARY_DIR}/main.cpp")
target_link_libraries(headers PRIVATE thalweg::thalweg $<TARGET_NAME_IF_EXISTS:thalweg::mpi>)
