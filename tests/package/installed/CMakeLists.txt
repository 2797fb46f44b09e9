cmake_minimum_required(VERSION 3.23)
project(app LANGUAGES CXX)

find_package(thalweg 0.1 REQUIRED)
add_executable(app main.cpp)
target_link_libraries(app PRIVATE thalweg::thalweg)
