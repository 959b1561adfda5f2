# Settles on an LLVM before the project starts, since its Clang is the default
# compiler: that one has the C++ library and the sysroot that suit its libraries.

function(is_llvm_22 result program)
  execute_process(COMMAND ${program} --version OUTPUT_VARIABLE version)
  if(NOT version MATCHES "^22\\.")
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()

if(NOT LLVM_DIR)
  find_program(llvm_config NAMES llvm-config llvm-config-22 llvm-config22
    VALIDATOR is_llvm_22 NO_CACHE)
  if(NOT llvm_config)
    message(FATAL_ERROR "No llvm-config of LLVM 22 is on the path. Give "
      "-DLLVM_DIR=PREFIX/lib/cmake/llvm, or run tools/setup.")
  endif()
  execute_process(COMMAND ${llvm_config} --cmakedir
    OUTPUT_VARIABLE found OUTPUT_STRIP_TRAILING_WHITESPACE)
  set(LLVM_DIR ${found} CACHE PATH "The folder of LLVMConfig.cmake" FORCE)
endif()

file(REAL_PATH ${LLVM_DIR} llvm_prefix)
cmake_path(SET llvm_prefix NORMALIZE ${llvm_prefix}/../../..)
if(NOT CMAKE_CXX_COMPILER AND NOT DEFINED ENV{CXX} AND EXISTS ${llvm_prefix}bin/clang++)
  set(CMAKE_C_COMPILER ${llvm_prefix}bin/clang)
  set(CMAKE_CXX_COMPILER ${llvm_prefix}bin/clang++)
  if(EXISTS ${llvm_prefix}bin/ld.lld)
    set(CMAKE_EXE_LINKER_FLAGS_INIT -fuse-ld=lld)
  endif()
endif()
# A package manager's prefix has LLVM's dependencies too.
list(APPEND CMAKE_PREFIX_PATH ${llvm_prefix})
