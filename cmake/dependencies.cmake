# The libraries that sinew-io needs, each as a target sinew-NAME. docs/install.md gives their least versions.

# sinew_find(NAME HEADER file LIBRARIES name... [PACKAGE name] [TARGETS target...] [REQUIRED])
#
# It takes the first of these: one of TARGETS that a parent project has made, one that find_package makes,
# or the header and a library by their names.
function(sinew_find name)
  cmake_parse_arguments(PARSE_ARGV 1 arg REQUIRED "HEADER;PACKAGE" "LIBRARIES;TARGETS")
  sinew_first_target(target ${arg_TARGETS})
  if(NOT target AND arg_PACKAGE AND NOT SINEW_${name}_LIBRARY)
    find_package(${arg_PACKAGE} QUIET)
    sinew_first_target(target ${arg_TARGETS})
  endif()
  if(target)
    set(library ${target})
    set(includes "")
    get_target_property(is_imported ${target} IMPORTED)
    if(NOT is_imported) # some projects give their include folders only to themselves
      set(includes $<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>)
    endif()
  else()
    find_path(SINEW_${name}_INCLUDE ${arg_HEADER})
    find_library(SINEW_${name}_LIBRARY NAMES ${arg_LIBRARIES})
    set(includes ${SINEW_${name}_INCLUDE})
    set(library ${SINEW_${name}_LIBRARY})
    if(arg_REQUIRED AND NOT (includes AND library))
      message(FATAL_ERROR "sinew-io needs ${name}. Install it, name its folder in CMAKE_PREFIX_PATH, or add its "
                          "project before sinew. For the runtime alone, set SINEW_IO to OFF.")
    elseif(NOT (includes AND library))
      return()
    endif()
  endif()
  add_library(sinew-${name} INTERFACE)
  target_include_directories(sinew-${name} SYSTEM INTERFACE ${includes})
  target_link_libraries(sinew-${name} INTERFACE ${library})
endfunction()

function(sinew_first_target out)
  foreach(target ${ARGN})
    if(TARGET ${target})
      set(${out} ${target} PARENT_SCOPE)
      return()
    endif()
  endforeach()
  set(${out} "" PARENT_SCOPE)
endfunction()

# A folder that cmake/windows-dependencies has filled. Its DLLs lie beside the programs, and go into the package.
if(SINEW_BUNDLE)
  list(PREPEND CMAKE_PREFIX_PATH ${SINEW_BUNDLE})
  file(GLOB SINEW_BUNDLED_DLLS ${SINEW_BUNDLE}/bin/*.dll)
  file(COPY ${SINEW_BUNDLED_DLLS} DESTINATION ${PROJECT_BINARY_DIR})
endif()

sinew_find(jansson REQUIRED HEADER jansson.h LIBRARIES jansson PACKAGE jansson TARGETS jansson::jansson jansson)
sinew_find(expat REQUIRED HEADER expat.h LIBRARIES expat libexpat PACKAGE EXPAT TARGETS EXPAT::EXPAT expat::expat expat)
sinew_find(zlib REQUIRED HEADER zlib.h LIBRARIES z zlib PACKAGE ZLIB TARGETS ZLIB::ZLIB ZLIB::ZLIBSTATIC zlibstatic zlib)
sinew_find(meshoptimizer REQUIRED HEADER meshoptimizer.h LIBRARIES meshoptimizer PACKAGE meshoptimizer
           TARGETS meshoptimizer::meshoptimizer meshoptimizer)

if(WIN32)
  set(SINEW_SYSTEM_FOLDER ${PROJECT_SOURCE_DIR}/src/io/platform/windows)
else()
  set(SINEW_SYSTEM_FOLDER ${PROJECT_SOURCE_DIR}/src/io/platform/posix)
endif()
