# Makes any LLVM and Clang 22 usable: installed or a build tree, with or without
# RTTI, static or shared.

find_package(LLVM REQUIRED CONFIG)
if(NOT LLVM_VERSION_MAJOR EQUAL 22)
  message(FATAL_ERROR "${LLVM_DIR} is LLVM ${LLVM_PACKAGE_VERSION}; jitbench needs 22")
endif()
find_package(Clang REQUIRED CONFIG HINTS ${LLVM_DIR}/../clang ${LLVM_LIBRARY_DIR}/cmake/clang)
set(JITBENCH_LLVM_TOOLS ${LLVM_TOOLS_BINARY_DIR} CACHE INTERNAL "For scripts")

# Static libraries halve the start-up time.
set(lacks_components ON)
if(TARGET LLVMSupport AND TARGET clangTooling)
  set(lacks_components OFF)
endif()
option(JITBENCH_SHARED_LLVM "Link libLLVM and libclang-cpp" ${lacks_components})

# Gives the libraries to link for those that a list names.
function(llvm_libraries list)
  if(JITBENCH_SHARED_LLVM)
    list(TRANSFORM ${list} REPLACE "^LLVM.+" LLVM)
    list(TRANSFORM ${list} REPLACE "^clang.+" clang-cpp)
    set(${list} ${${list}} PARENT_SCOPE)
  endif()
endfunction()

# Distributions' Clang archives name the shared LLVM library as their dependency.
foreach(library IN LISTS CLANG_EXPORTED_TARGETS)
  if(TARGET ${library} AND NOT JITBENCH_SHARED_LLVM)
    get_target_property(uses ${library} INTERFACE_LINK_LIBRARIES)
    if(uses)
      list(REMOVE_ITEM uses LLVM)
      set_target_properties(${library} PROPERTIES INTERFACE_LINK_LIBRARIES "${uses}")
    endif()
  endif()
endforeach()

# In a cross build, LLVM names some of its dependencies by their places on the target.
if(CMAKE_SYSROOT AND TARGET LLVMSupport)
  get_target_property(uses LLVMSupport INTERFACE_LINK_LIBRARIES)
  list(TRANSFORM uses REPLACE "^/usr/" ${CMAKE_SYSROOT}/usr/)
  set_target_properties(LLVMSupport PROPERTIES INTERFACE_LINK_LIBRARIES "${uses}")
endif()

add_library(UsesLLVM INTERFACE)
# An include folder may also hold libc++abi's cxxabi.h, which would hide the one
# that belongs to libstdc++.
set(folders ${LLVM_INCLUDE_DIRS} ${CLANG_INCLUDE_DIRS})
list(REMOVE_DUPLICATES folders)
foreach(folder IN LISTS folders)
  list(FIND folders ${folder} index)
  set(links ${PROJECT_BINARY_DIR}/llvm-headers/${index})
  file(MAKE_DIRECTORY ${links})
  foreach(part clang clang-c llvm llvm-c)
    if(EXISTS ${folder}/${part})
      file(CREATE_LINK ${folder}/${part} ${links}/${part} SYMBOLIC)
    endif()
  endforeach()
  target_include_directories(UsesLLVM SYSTEM INTERFACE ${links})
endforeach()
# Code without RTTI links against an LLVM of either kind.
separate_arguments(definitions NATIVE_COMMAND "${LLVM_DEFINITIONS}")
target_compile_options(UsesLLVM INTERFACE -fno-exceptions -fno-rtti ${definitions})
# Some of LLVM's records, such as a scheduling model's, grow a member without NDEBUG.
target_compile_options(UsesLLVM INTERFACE $<IF:$<BOOL:${LLVM_ENABLE_ASSERTIONS}>,-UNDEBUG,-DNDEBUG>)
set(support LLVMSupport)
llvm_libraries(support)
target_link_libraries(UsesLLVM INTERFACE ${support})
