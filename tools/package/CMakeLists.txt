# Installation. jitbench finds its parts relative to itself, so the folders are
# fixed and the tree can be moved.

include(CMakePackageConfigHelpers)

configure_file(../lit/jitbench_lit.py
  ${PROJECT_BINARY_DIR}/share/jitbench/lit/jitbench_lit.py COPYONLY)

add_custom_command(OUTPUT jitbench.1 completion.bash DEPENDS jitbench
  COMMAND jitbench --help-format=man > jitbench.1
  COMMAND jitbench --help-format=bash > completion.bash)
add_custom_target(manual ALL DEPENDS jitbench.1 completion.bash)

set_target_properties(jitbenchTimeit PROPERTIES EXPORT_NAME timeit)
install(TARGETS jitbench jitbenchTimeit jitbenchMeasure jitbenchWording jitbenchStats
  jitbenchCore EXPORT jitbenchTargets RUNTIME DESTINATION bin ARCHIVE DESTINATION lib
  INCLUDES DESTINATION include)
install(TARGETS jitbench-executor jitbenchGbench DESTINATION libexec/jitbench)

set(headers ${PROJECT_SOURCE_DIR}/include/jitbench)
install(FILES ${headers}/timeit.h DESTINATION include/jitbench)
install(FILES ${headers}/Target/Constraints.h DESTINATION include/jitbench/Target)
install(DIRECTORY ${headers}/ABI ${headers}/Core ${headers}/Stats ${headers}/Measure
  DESTINATION include/jitbench)
install(DIRECTORY ${PROJECT_BINARY_DIR}/share/jitbench/include
  ${PROJECT_BINARY_DIR}/share/jitbench/adapters
  ${PROJECT_BINARY_DIR}/share/jitbench/gbench DESTINATION share/jitbench)
install(FILES ../lit/jitbench_lit.py DESTINATION share/jitbench/lit)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/jitbench.1 DESTINATION share/man/man1)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/completion.bash
  DESTINATION share/bash-completion/completions RENAME jitbench)
install(FILES ${PROJECT_SOURCE_DIR}/README.md DESTINATION share/doc/jitbench)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs DESTINATION share/doc/jitbench
  PATTERN Output EXCLUDE)

write_basic_package_version_file(jitbenchConfigVersion.cmake
  COMPATIBILITY AnyNewerVersion)
install(EXPORT jitbenchTargets NAMESPACE jitbench:: DESTINATION lib/cmake/jitbench)
install(FILES jitbenchConfig.cmake
  ${CMAKE_CURRENT_BINARY_DIR}/jitbenchConfigVersion.cmake
  DESTINATION lib/cmake/jitbench)

# A shared LLVM would be left behind.
if(NOT JITBENCH_SHARED_LLVM AND NOT LLVM_ENABLE_SHARED_LIBS)
  add_custom_target(archive VERBATIM
    COMMAND ${CMAKE_COMMAND} -DBUILD=${PROJECT_BINARY_DIR}
      -DCLANG=${LLVM_TOOLS_BINARY_DIR}/clang++ -DLLVM_LIBRARIES=${LLVM_LIBRARY_DIR}
      -DARCHIVE=${PROJECT_BINARY_DIR}/jitbench-linux-${CMAKE_SYSTEM_PROCESSOR}.tar.gz
      -P ${CMAKE_CURRENT_SOURCE_DIR}/Archive.cmake)
  add_dependencies(archive manual jitbenchTimeit)
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The jitbench developers")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Snippets need Clang's own headers, and the C++ library with its headers.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "clang-22, libstdc++6")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "git, libclang-rt-22-dev, libomp-22-dev, llvm-22-tools")
include(CPack)
