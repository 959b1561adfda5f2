# jitbench_library(NAME USES libraries...) builds the sources in the folder NAME.
# USES is the whole of the layering (see docs/reference/architecture.md): a library finds
# only its own headers, and those of what it uses. Its own users do not find what it
# HIDES. It names each of LLVM's libraries that it calls, since shared ones do not
# pass on what they link.
function(own_headers target scope entry)
  set(root ${PROJECT_BINARY_DIR}/headers/${target}/include)
  cmake_path(GET entry PARENT_PATH parent)
  file(MAKE_DIRECTORY ${root}/jitbench/${parent})
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/include/jitbench/${entry}
    ${root}/jitbench/${entry} SYMBOLIC)
  target_include_directories(${target} ${scope} $<BUILD_INTERFACE:${root}>)
endfunction()

function(jitbench_library name)
  cmake_parse_arguments(arg "" "FOLDER;HEADERS" "USES;HIDES" ${ARGN})
  if(NOT arg_FOLDER)
    set(arg_FOLDER ${name})
  endif()
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${arg_FOLDER}/*.cpp)
  # What runs beside a benchmark is compiled by the executor and the timeit library,
  # and Wording is a library of its own.
  list(FILTER sources EXCLUDE REGEX "/Target/[^/]+/Runtime/|/${name}/Wording/")
  add_library(jitbench${name} STATIC ${sources})
  # A unity build keeps Clang's names apart from LLVM's.
  set_target_properties(jitbench${name} PROPERTIES UNITY_BUILD_MODE GROUP)
  foreach(source IN LISTS sources)
    file(STRINGS ${source} uses_clang REGEX "^using namespace clang;")
    string(LENGTH "${uses_clang}" group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
  if(NOT arg_HEADERS)
    set(arg_HEADERS ${name})
  endif()
  own_headers(jitbench${name} PUBLIC ${arg_HEADERS})
  target_include_directories(jitbench${name} PRIVATE ${arg_FOLDER})
  set_property(GLOBAL APPEND PROPERTY JITBENCH_USES ${arg_USES})
  llvm_libraries(arg_USES)
  target_link_libraries(jitbench${name} PUBLIC ${arg_USES} PRIVATE ${arg_HIDES})
endfunction()

string(REPLACE x86_64 X86_64 processor ${CMAKE_SYSTEM_PROCESSOR})
string(REPLACE aarch64 AArch64 processor ${processor})
set(JITBENCH_RUNTIME ${CMAKE_CURRENT_SOURCE_DIR}/Target/${processor}/Runtime/Runtime.cpp
  CACHE INTERNAL "What the executor and the timeit library need of the processor")
if(NOT EXISTS ${JITBENCH_RUNTIME})
  message(FATAL_ERROR "lib/Target has no folder for ${CMAKE_SYSTEM_PROCESSOR}")
endif()

jitbench_library(Core)
own_headers(jitbenchCore PUBLIC ABI)
jitbench_library(Stats USES jitbenchCore)
target_include_directories(jitbenchStats SYSTEM PRIVATE ${BOOST_MATH_HEADERS})
jitbench_library(Wording FOLDER Report/Wording HEADERS Report/Wording USES jitbenchCore)
jitbench_library(Measure USES jitbenchStats jitbenchWording)
jitbench_library(Timeit HEADERS timeit.h USES jitbenchMeasure)
own_headers(jitbenchTimeit PUBLIC Target)
target_sources(jitbenchTimeit PRIVATE ${JITBENCH_RUNTIME})
target_compile_features(jitbenchTimeit INTERFACE cxx_std_20)
set_target_properties(jitbenchCore jitbenchStats jitbenchWording jitbenchMeasure
  jitbenchTimeit PROPERTIES POSITION_INDEPENDENT_CODE ON)

# The sanitized tests spend their time here; the rest is quicker left unoptimized.
set_property(TARGET jitbenchCore jitbenchStats jitbenchMeasure
  APPEND PROPERTY COMPILE_OPTIONS $<$<CONFIG:Sanitize>:-O1>)

jitbench_library(Support USES jitbenchCore UsesLLVM)
set_source_files_properties(Support/Files.cpp PROPERTIES
  COMPILE_DEFINITIONS "JITBENCH_LLVM_TOOLS=\"${LLVM_TOOLS_BINARY_DIR}\"")
jitbench_library(Object USES UsesLLVM LLVMBinaryFormat LLVMObject LLVMTargetParser)
# Code for every family can be made and read, to be timed on another machine.
set(back_end)
foreach(family AArch64 X86)
  foreach(part AsmParser CodeGen Desc Disassembler Info)
    list(APPEND back_end LLVM${family}${part})
  endforeach()
endforeach()
jitbench_library(Target USES jitbenchObject LLVMDemangle LLVMJITLink LLVMMC ${back_end})
jitbench_library(Link USES jitbenchSupport jitbenchTarget)
jitbench_library(JIT USES jitbenchLink LLVMDebugInfoDWARF LLVMOrcJIT LLVMOrcShared)

set(clang_parts AST Basic CodeGen Driver Frontend Lex Options Sema Serialization Tooling
  ToolingInclusionsStdlib)
list(TRANSFORM clang_parts PREPEND clang)
set(llvm_parts Analysis BitWriter Core Coverage Coroutines Extensions FrontendDriver
  FrontendHLSL FrontendOpenMP HipStdPar IRReader LTO Option Passes Plugins TransformUtils
  WindowsDriver)
list(TRANSFORM llvm_parts PREPEND LLVM)
jitbench_library(Inputs USES jitbenchCore UsesLLVM LLVMAnalysis LLVMCore LLVMPasses
  LLVMTransformUtils)
jitbench_library(Harness USES jitbenchInputs jitbenchSupport jitbenchTarget ${clang_parts}
  ${llvm_parts})
jitbench_library(Frontend USES jitbenchHarness)
target_compile_definitions(jitbenchFrontend PRIVATE
  JITBENCH_CLANG_PATH="${LLVM_TOOLS_BINARY_DIR}/clang++")

jitbench_library(Analysis USES jitbenchCore jitbenchTarget LLVMDebugInfoDWARF LLVMMCA
  LLVMMCDisassembler LLVMRemarks)
jitbench_library(Report USES jitbenchHarness jitbenchStats jitbenchSupport jitbenchWording)

jitbench_library(Options USES jitbenchFrontend LLVMOption)
set(option_table ${CMAKE_CURRENT_BINARY_DIR}/generated/Options.inc)
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/generated)
list(TRANSFORM LLVM_INCLUDE_DIRS PREPEND -I OUTPUT_VARIABLE llvm_includes)
add_custom_command(OUTPUT ${option_table} DEPENDS Options/Options.td
  COMMAND ${CMAKE_CROSSCOMPILING_EMULATOR} ${LLVM_TOOLS_BINARY_DIR}/llvm-tblgen
    -gen-opt-parser-defs ${llvm_includes}
    ${CMAKE_CURRENT_SOURCE_DIR}/Options/Options.td -o ${option_table})
target_sources(jitbenchOptions PRIVATE ${option_table})
target_include_directories(jitbenchOptions SYSTEM PRIVATE
  ${CMAKE_CURRENT_BINARY_DIR}/generated)

jitbench_library(Build USES jitbenchAnalysis jitbenchLink jitbenchOptions jitbenchWording
  LLVMProfileData)
jitbench_library(Run USES jitbenchBuild jitbenchMeasure HIDES jitbenchJIT)
# Two builds work together only if they agree on all that passes between them.
file(GLOB wire CONFIGURE_DEPENDS Run/Remote/Wire.h ${PROJECT_SOURCE_DIR}/include/jitbench/ABI/*.h)
foreach(header Core/BenchmarkId Core/Result Core/Settings Inputs/Shape Measure/BatchTimer
    Measure/Contention Measure/Paired Measure/Runner Measure/Sampler Run/Process)
  list(APPEND wire ${PROJECT_SOURCE_DIR}/include/jitbench/${header}.h)
endforeach()
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${wire})
set(digest)
foreach(header IN LISTS wire)
  file(SHA256 ${header} own)
  string(SHA256 digest "${digest}${own}")
endforeach()
string(SUBSTRING ${digest} 0 8 digest)
set_source_files_properties(Run/Remote/Wire.cpp PROPERTIES
  COMPILE_DEFINITIONS "JITBENCH_WIRE_VERSION=\"${PROJECT_VERSION}+${digest}\"")
jitbench_library(Answers USES jitbenchRun)
jitbench_library(Insight USES jitbenchRun)
jitbench_library(Bisect USES jitbenchRun)
jitbench_library(Judge USES jitbenchMeasure jitbenchOptions)
jitbench_library(Engine USES jitbenchJudge jitbenchReport jitbenchRun
  HIDES jitbenchAnswers jitbenchBisect jitbenchInsight)
set_source_files_properties(Engine/Context.cpp PROPERTIES
  COMPILE_DEFINITIONS "JITBENCH_VERSION=\"${PROJECT_VERSION}\"")
jitbench_library(Driver USES jitbenchEngine jitbenchInsight)

# Most of a build is the parsing of other projects' headers. The first target of
# each group precompiles them for the rest.
function(share_headers headers first)
  list(TRANSFORM ${headers} REPLACE ".+" "<\\0>" OUTPUT_VARIABLE bracketed)
  target_precompile_headers(jitbench${first} PRIVATE ${bracketed})
  foreach(other IN LISTS ARGN)
    target_precompile_headers(jitbench${other} REUSE_FROM jitbench${first})
  endforeach()
endfunction()
set(common algorithm chrono cmath functional map memory optional random set span string)
share_headers(common Core Stats Wording Measure Timeit)
list(APPEND common llvm/ADT/MapVector.h llvm/ADT/SetVector.h llvm/ADT/StringExtras.h
  llvm/ADT/StringSet.h llvm/Object/ELF.h llvm/Support/FileSystem.h
  llvm/Support/FormatVariadic.h llvm/Support/JSON.h llvm/Support/Path.h)
share_headers(common Support Object Target Link JIT Analysis Report Options Build Run
  Answers Insight Bisect Judge Engine Driver)
list(APPEND common clang/AST/ASTContext.h clang/AST/Attr.h clang/AST/ExprCXX.h
  clang/Frontend/CompilerInstance.h clang/Lex/Preprocessor.h llvm/IR/IRBuilder.h
  llvm/IR/PatternMatch.h llvm/Passes/PassBuilder.h)
share_headers(common Inputs Harness Frontend)

# Linked into Google Benchmark files, where its code lies on the timed path.
jitbench_library(Gbench)
own_headers(jitbenchGbench PRIVATE ABI)
target_include_directories(jitbenchGbench PRIVATE
  ${PROJECT_SOURCE_DIR}/include/jitbench/Gbench)
target_compile_options(jitbenchGbench PRIVATE -O2 -fPIE -fno-sanitize=all)
set_target_properties(jitbenchGbench PROPERTIES
  ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec/jitbench)

# Each of the original's public headers gives the whole API. The sources go
# along, to be compiled for a program with another C++ library.
set(share ${PROJECT_BINARY_DIR}/share/jitbench)
function(share_files from to)
  file(GLOB_RECURSE files RELATIVE ${from} CONFIGURE_DEPENDS ${from}/*)
  foreach(file IN LISTS files)
    configure_file(${from}/${file} ${share}/${to}/${file} COPYONLY)
  endforeach()
endfunction()
share_files(${PROJECT_SOURCE_DIR}/include/jitbench/Gbench include)
share_files(${PROJECT_SOURCE_DIR}/include/jitbench/ABI gbench/jitbench/ABI)
share_files(${CMAKE_CURRENT_SOURCE_DIR}/Gbench gbench)
share_files(${PROJECT_SOURCE_DIR}/include/jitbench/Adapters adapters)
foreach(header benchmark_api counter export macros managers registration reporter
    state statistics sysinfo types utils)
  file(CONFIGURE OUTPUT ${share}/include/benchmark/${header}.h
    CONTENT "#include \"benchmark.h\"\n")
endforeach()
file(GLOB sources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/Gbench Gbench/*.cpp)
list(TRANSFORM sources REPLACE ".+" "#include \"\\0\"\n")
string(CONCAT sources ${sources})
file(CONFIGURE OUTPUT ${share}/gbench/All.h CONTENT "${sources}")
