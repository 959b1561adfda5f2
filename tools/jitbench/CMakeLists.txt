add_executable(jitbench main.cpp)
target_link_libraries(jitbench PRIVATE jitbenchDriver)
add_dependencies(jitbench jitbench-executor jitbenchGbench)

# Relocating a position-independent Clang would take longer than a small run.
target_link_options(jitbench PRIVATE -no-pie LINKER:--gc-sections LINKER:--as-needed)
