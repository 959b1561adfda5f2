# Packs an installed tree with what it reads of Clang's own files. A script for
# cmake -P, which is given BUILD, CLANG, LLVM_LIBRARIES and ARCHIVE.

set(tree ${BUILD}/archive/jitbench)
file(REMOVE_RECURSE ${BUILD}/archive)
execute_process(COMMAND ${CMAKE_COMMAND} --install ${BUILD} --prefix ${tree} --strip
  OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND ${CLANG} -print-resource-dir OUTPUT_VARIABLE resources
  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)

# The built-in driver finds these as it would beside a clang in bin.
set(clang ${tree}/libexec/jitbench/clang)
file(MAKE_DIRECTORY ${clang}/bin)
file(GLOB_RECURSE parts FOLLOW_SYMLINKS RELATIVE ${resources} ${resources}/include/*
  ${resources}/lib/libclang_rt.builtins*.a ${resources}/lib/libclang_rt.profile*.a)
foreach(part IN LISTS parts)
  configure_file(${resources}/${part} ${clang}/lib/clang/22/${part} COPYONLY)
endforeach()
if(EXISTS ${LLVM_LIBRARIES}/libomp.so)
  configure_file(${LLVM_LIBRARIES}/libomp.so ${clang}/lib/libomp.so COPYONLY)
endif()

execute_process(COMMAND ${CMAKE_COMMAND} -E tar czf ${ARCHIVE} jitbench
  WORKING_DIRECTORY ${BUILD}/archive COMMAND_ERROR_IS_FATAL ANY)
file(REMOVE_RECURSE ${BUILD}/archive)
