cmake_path(REPLACE_FILENAME JITBENCH_RUNTIME Translator.cpp OUTPUT_VARIABLE translator)
cmake_path(REPLACE_FILENAME JITBENCH_RUNTIME Relocator.cpp OUTPUT_VARIABLE relocator)
set_source_files_properties(${translator} PROPERTIES
  COMPILE_OPTIONS "-mgeneral-regs-only;-fno-builtin;-fno-stack-protector")
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(jitbench-executor ${sources} ${JITBENCH_RUNTIME} ${translator}
  ${relocator})
target_include_directories(jitbench-executor PRIVATE . ${PROJECT_SOURCE_DIR}/include)

# Its code lies on the timed path, so it is optimized in every build type. The checks
# that distributions turn on in libstdc++'s headers would need that library.
target_compile_options(jitbench-executor PRIVATE
  -O2 -fPIE -fno-exceptions -fno-rtti -fno-sanitize=all -Wp,-U_GLIBCXX_ASSERTIONS)
target_link_options(jitbench-executor PRIVATE
  -pie -nostdlib++ -fno-sanitize=all LINKER:--as-needed LINKER:-z,now
  LINKER:--export-dynamic-symbol=_dl_find_object
  LINKER:--export-dynamic-symbol=dl_iterate_phdr
  LINKER:--export-dynamic-symbol=jitbenchHost
  LINKER:--export-dynamic-symbol=jitbenchOrder
  LINKER:--export-dynamic-symbol=__jit_debug_*)
set_target_properties(jitbench-executor PROPERTIES UNITY_BUILD OFF
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec/jitbench)
