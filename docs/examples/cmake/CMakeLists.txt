cmake_minimum_required(VERSION 3.25)
project(example CXX)
find_package(jitbench REQUIRED)
enable_testing()

add_library(words words.cpp)
target_include_directories(words PUBLIC include)
target_compile_definitions(words PUBLIC "SEPARATORS=\" ,\"")

# Guards the library against slowdowns.
jitbench_add_test(NAME words-speed SOURCES speed.cpp TARGET words
  OPTIONS --expect "count < 1ms")

# Times it from an ordinary program.
add_executable(report report.cpp)
target_link_libraries(report PRIVATE words jitbench::timeit)
