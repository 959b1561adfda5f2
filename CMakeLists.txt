cmake_minimum_required(VERSION 3.25)
include(tools/cmake/ChooseLLVM.cmake)
project(jitbench VERSION 0.1.0 LANGUAGES C CXX
  DESCRIPTION "Times ordinary C++ functions with Clang and LLVM's JIT")

option(JITBENCH_WERROR "Treat compiler warnings as errors" OFF)
option(JITBENCH_TESTS "Build the tests" ON)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_OPTIMIZE_DEPENDENCIES ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(tools/cmake/UseLLVM.cmake)
find_path(BOOST_MATH_HEADERS boost/math/distributions/students_t.hpp REQUIRED)

add_compile_options(-Wall -Wextra -Wno-unused-parameter
  -Wno-missing-field-initializers -ffunction-sections -fdata-sections
  $<$<BOOL:${JITBENCH_WERROR}>:-Werror>)

add_subdirectory(lib)
add_subdirectory(tools/jitbench)
add_subdirectory(tools/jitbench-executor)
add_subdirectory(tools/package)
if(JITBENCH_TESTS)
  enable_testing()
  add_subdirectory(test)
endif()
