# jitbench_library(NAME USES libraries...) builds the sources in the folder NAME.
# USES is the whole of the layering: see docs/architecture.md.
function(jitbench_library name)
  cmake_parse_arguments(arg "" "" "USES" ${ARGN})
  file(GLOB sources CONFIGURE_DEPENDS ${name}/*.cpp)
  add_library(jitbench${name} STATIC ${sources})
  target_include_directories(jitbench${name} PUBLIC
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  target_link_libraries(jitbench${name} PUBLIC ${arg_USES})
endfunction()

# LLVM's include folder may also hold libc++abi's cxxabi.h, which would hide the
# one that belongs to libstdc++.
set(llvm_headers ${PROJECT_BINARY_DIR}/llvm-headers)
file(MAKE_DIRECTORY ${llvm_headers})
foreach(folder clang clang-c llvm llvm-c)
  file(CREATE_LINK ${LLVM_INCLUDE_DIR}/${folder} ${llvm_headers}/${folder} SYMBOLIC)
endforeach()
add_library(UsesLLVM INTERFACE)
target_include_directories(UsesLLVM SYSTEM INTERFACE ${llvm_headers})
target_compile_options(UsesLLVM INTERFACE -fno-exceptions)
target_link_libraries(UsesLLVM INTERFACE LLVMSupport)

jitbench_library(Core)
jitbench_library(Stats USES jitbenchCore $<BUILD_INTERFACE:Boost::boost>)
jitbench_library(Measure USES jitbenchStats)
jitbench_library(Timeit USES jitbenchMeasure)
target_compile_features(jitbenchTimeit INTERFACE cxx_std_20)
set_target_properties(jitbenchCore jitbenchStats jitbenchMeasure jitbenchTimeit
  PROPERTIES POSITION_INDEPENDENT_CODE ON)
jitbench_library(Object USES UsesLLVM LLVMObject)
jitbench_library(JIT USES jitbenchMeasure jitbenchObject LLVMOrcJIT LLVMJITLink
  LLVMDebugInfoDWARF)

# Static libraries halve the start-up time, but Debian's Clang archives name the
# shared LLVM library as their dependency.
foreach(library IN LISTS CLANG_EXPORTED_TARGETS)
  if(NOT TARGET ${library})
    continue()
  endif()
  get_target_property(uses ${library} INTERFACE_LINK_LIBRARIES)
  if(uses)
    list(REMOVE_ITEM uses LLVM)
    set_target_properties(${library} PROPERTIES INTERFACE_LINK_LIBRARIES "${uses}")
  endif()
endforeach()
llvm_map_components_to_libnames(compiler_libraries
  X86CodeGen X86AsmParser Coverage Coroutines Extensions FrontendDriver
  FrontendHLSL FrontendOpenMP HipStdPar IRReader LTO Option Passes Plugins
  WindowsDriver)

jitbench_library(Frontend USES jitbenchCore UsesLLVM clangTooling clangCodeGen
  clangToolingInclusionsStdlib ${compiler_libraries})
target_compile_definitions(jitbenchFrontend PRIVATE
  JITBENCH_CLANG_PATH="${LLVM_TOOLS_BINARY_DIR}/clang++")

jitbench_library(Analysis USES jitbenchObject LLVMDebugInfoDWARF LLVMMCDisassembler
  LLVMX86Desc LLVMX86Disassembler LLVMX86Info)
jitbench_library(Report USES jitbenchStats UsesLLVM)

jitbench_library(Driver USES jitbenchAnalysis jitbenchFrontend jitbenchJIT
  jitbenchReport LLVMOption)
set(option_table ${CMAKE_CURRENT_BINARY_DIR}/generated/Options.inc)
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/generated)
add_custom_command(OUTPUT ${option_table} DEPENDS Driver/Options.td
  COMMAND llvm-tblgen -gen-opt-parser-defs -I ${LLVM_INCLUDE_DIR}
    ${CMAKE_CURRENT_SOURCE_DIR}/Driver/Options.td -o ${option_table})
target_sources(jitbenchDriver PRIVATE ${option_table})
target_include_directories(jitbenchDriver SYSTEM PRIVATE
  ${CMAKE_CURRENT_BINARY_DIR}/generated)
set_source_files_properties(Driver/Machine.cpp Driver/Explain.cpp PROPERTIES
  COMPILE_DEFINITIONS
  "JITBENCH_VERSION=\"${PROJECT_VERSION}\";JITBENCH_MCA_PATH=\"${LLVM_TOOLS_BINARY_DIR}/llvm-mca\"")

# Linked into Google Benchmark files, where its code lies on the timed path.
jitbench_library(Gbench)
target_include_directories(jitbenchGbench PRIVATE
  ${PROJECT_SOURCE_DIR}/include/jitbench/Gbench)
target_compile_options(jitbenchGbench PRIVATE -O2 -fPIE -fno-sanitize=all)
set_target_properties(jitbenchGbench PROPERTIES
  ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec/jitbench)
foreach(header benchmark macros registration state)
  configure_file(
    ${PROJECT_SOURCE_DIR}/include/jitbench/Gbench/benchmark/${header}.h
    ${PROJECT_BINARY_DIR}/share/jitbench/include/benchmark/${header}.h COPYONLY)
endforeach()
