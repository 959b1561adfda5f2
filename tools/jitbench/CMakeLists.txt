add_executable(jitbench main.cpp)
target_link_libraries(jitbench PRIVATE jitbenchDriver)
add_dependencies(jitbench jitbench-executor jitbenchGbench)

# Relocating a position-independent Clang would take longer than a small run.
target_link_options(jitbench PRIVATE -no-pie LINKER:--gc-sections LINKER:--as-needed)
# The C++ library takes over a millisecond too, but a shared LLVM has to share it.
include(CheckLinkerFlag)
check_linker_flag(CXX -static-libstdc++ has_static_cxx_library)
if(JITBENCH_SHARED_LLVM OR LLVM_ENABLE_SHARED_LIBS)
  set_target_properties(jitbench PROPERTIES
    INSTALL_RPATH ${LLVM_LIBRARY_DIR} BUILD_WITH_INSTALL_RPATH ON)
elseif(has_static_cxx_library)
  target_link_options(jitbench PRIVATE -static-libstdc++ -static-libgcc)
endif()
