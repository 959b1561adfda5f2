# find_package(jitbench) gives the targets jitbench::jitbench and
# jitbench::timeit, and the function jitbench_add_test.

include(${CMAKE_CURRENT_LIST_DIR}/jitbenchTargets.cmake)

# Appends to the list `found` the files and flags that linking `item` brings in.
function(_jitbench_libraries item)
  string(REGEX REPLACE "^\\$<(LINK_ONLY|BUILD_INTERFACE):(.*)>$" "\\2" item "${item}")
  if(item IN_LIST seen OR item MATCHES "^(::@|\\$<INSTALL_INTERFACE:)")
    return()
  endif()
  list(APPEND seen "${item}")

  if(TARGET "${item}")
    get_target_property(type ${item} TYPE)
    if(type STREQUAL "OBJECT_LIBRARY")
      list(APPEND found "$<TARGET_OBJECTS:${item}>")
    elseif(type MATCHES "^(STATIC|SHARED|UNKNOWN)_LIBRARY$")
      list(APPEND found "$<TARGET_LINKER_FILE:${item}>")
    endif()
    foreach(property LINK_LIBRARIES INTERFACE_LINK_LIBRARIES)
      get_property(needed TARGET ${item} PROPERTY ${property})
      foreach(dependency IN LISTS needed)
        _jitbench_libraries("${dependency}")
      endforeach()
    endforeach()
  elseif(IS_ABSOLUTE "${item}" OR item MATCHES "^[-$]")
    list(APPEND found "${item}")
  else()
    list(APPEND found "-l${item}")
  endif()
  set(found "${found}" PARENT_SCOPE)
  set(seen "${seen}" PARENT_SCOPE)
endfunction()

# jitbench_add_test(NAME name SOURCES file... [TARGET target] [OPTIONS option...])
#
# Call it once the target's libraries have all been named.
function(jitbench_add_test)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "NAME;TARGET" "SOURCES;OPTIONS")
  if(NOT arg_NAME OR NOT arg_SOURCES OR arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "usage: jitbench_add_test(NAME name SOURCES file... "
      "[TARGET target] [OPTIONS option...])")
  endif()

  # One argument a line, each in quotes.
  set(flags "${CMAKE_CXX_FLAGS}\n")
  foreach(configuration Debug Release RelWithDebInfo MinSizeRel)
    string(TOUPPER ${configuration} upper)
    string(APPEND flags "$<$<CONFIG:${configuration}>:${CMAKE_CXX_FLAGS_${upper}}>\n")
  endforeach()
  if(arg_TARGET)
    set(found "")
    set(seen "")
    _jitbench_libraries(${arg_TARGET})
    string(APPEND flags "'$<JOIN:${found},'\n'>'\n")
    set(prefixes "-I" "-D" "" "-std=gnu++" "-L")
    set(properties INCLUDE_DIRECTORIES COMPILE_DEFINITIONS COMPILE_OPTIONS
      CXX_STANDARD LINK_DIRECTORIES)
    foreach(prefix property IN ZIP_LISTS prefixes properties)
      foreach(name ${property} INTERFACE_${property})
        set(values "$<TARGET_PROPERTY:${arg_TARGET},${name}>")
        string(APPEND flags
          "$<$<BOOL:${values}>:'${prefix}$<JOIN:${values},'\n'${prefix}>'>\n")
      endforeach()
    endforeach()
    string(REPLACE "'$<JOIN:,'\n'>'\n" "" flags "${flags}")
  endif()

  # A test's command cannot evaluate flags that depend on the language.
  string(MAKE_C_IDENTIFIER "${arg_NAME}" stem)
  set(file "${CMAKE_CURRENT_BINARY_DIR}/jitbench-${stem}-$<CONFIG>.flags")
  file(GENERATE OUTPUT "${file}" CONTENT "${flags}" CONDITION $<COMPILE_LANGUAGE:CXX>)
  add_test(NAME ${arg_NAME} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    COMMAND jitbench::jitbench ${arg_SOURCES} "@${file}" ${arg_OPTIONS})
  set_tests_properties(${arg_NAME} PROPERTIES RUN_SERIAL TRUE LABELS jitbench)
endfunction()
