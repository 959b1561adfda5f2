find_package(GTest REQUIRED)

add_library(jitbenchProperties STATIC fuzz/Properties.cpp)
target_include_directories(jitbenchProperties PUBLIC fuzz)
target_link_libraries(jitbenchProperties PUBLIC jitbenchLink jitbenchOptions jitbenchReport)
target_compile_definitions(jitbenchProperties PUBLIC
  TEST_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")

# An object for the tests and fuzzers to take apart.
add_library(SampleObject OBJECT fuzz/SampleObject.cpp)
target_compile_options(SampleObject PRIVATE -O1 -g0 -fPIC -fno-sanitize=all)

file(GLOB unit_tests CONFIGURE_DEPENDS unit/*.cpp)
add_executable(UnitTests ${unit_tests})
target_link_libraries(UnitTests PRIVATE jitbenchBisect jitbenchEngine jitbenchJIT jitbenchProperties
  jitbenchTimeit GTest::gtest_main)
target_include_directories(UnitTests PRIVATE ../lib/JIT)
target_compile_options(UnitTests PRIVATE -O0)
target_precompile_headers(UnitTests PRIVATE <gtest/gtest.h> <llvm/Support/Error.h> <random>)
set_source_files_properties(unit/TimeitTest.cpp PROPERTIES COMPILE_OPTIONS -fexceptions
  SKIP_PRECOMPILE_HEADERS ON)
target_compile_definitions(UnitTests PRIVATE
  SAMPLE_OBJECT="$<TARGET_OBJECTS:SampleObject>")
add_dependencies(UnitTests SampleObject)
set_target_properties(UnitTests PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/unit)

add_executable(fuzzer EXCLUDE_FROM_ALL fuzz/Fuzzer.cpp)
target_link_libraries(fuzzer PRIVATE jitbenchProperties)
target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)

find_program(FILECHECK FileCheck REQUIRED
  HINTS ${LLVM_TOOLS_BINARY_DIR} ${LLVM_TOOLS_BINARY_DIR}/../libexec/llvm)
find_path(EIGEN_HEADERS Eigen/Dense PATH_SUFFIXES eigen3 REQUIRED)
get_property(named_libraries GLOBAL PROPERTY JITBENCH_USES)
configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
file(CONFIGURE OUTPUT unit/lit.site.cfg.py @ONLY CONTENT [[
config.build_folder = r"@PROJECT_BINARY_DIR@"

lit_config.load_config(config, r"@CMAKE_CURRENT_SOURCE_DIR@/unit/lit.cfg.py")
]])

find_program(LIT NAMES lit llvm-lit HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED)
set(lit ${LIT} --succinct --verbose --no-progress-bar)
add_test(NAME unit COMMAND ${lit} ${CMAKE_CURRENT_BINARY_DIR}/unit)
file(GLOB groups RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/lit CONFIGURE_DEPENDS lit/*)
list(REMOVE_ITEM groups Inputs)
foreach(group IN LISTS groups)
  add_test(NAME ${group} COMMAND ${lit} ${CMAKE_CURRENT_BINARY_DIR}/lit/${group})
  set_tests_properties(${group} PROPERTIES TIMEOUT 3000)
endforeach()
