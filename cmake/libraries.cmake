# Each library is compiled once, as a static one. Its shared twin is linked from the same objects.
set(SINEW_SOVERSION 0) # it never rises: a program that ran with one release runs with every later one

# Adds TARGET-shared where it is wanted, and the name sinew::NAME. The programs here always link statically.
function(sinew_finish_library target name)
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name}_static)
  if(BUILD_SHARED_LIBS OR (SINEW_INSTALL AND UNIX AND NOT EMSCRIPTEN))
    add_library(${target}-shared SHARED $<TARGET_OBJECTS:${target}>)
    add_dependencies(${target}-shared ${target})
    target_include_directories(${target}-shared PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
    set_target_properties(${target}-shared PROPERTIES
      OUTPUT_NAME ${target} EXPORT_NAME ${name}_shared LINKER_LANGUAGE C
      VERSION ${PROJECT_VERSION} SOVERSION ${SINEW_SOVERSION} LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
    if(WIN32)
      target_compile_definitions(${target} PRIVATE SNW_BUILD_SHARED)
      # With Microsoft's naming, both libraries would be NAME.lib. MinGW's -lNAME must find libNAME.dll.a.
      if(CMAKE_IMPORT_LIBRARY_SUFFIX STREQUAL CMAKE_STATIC_LIBRARY_SUFFIX)
        set_target_properties(${target}-shared PROPERTIES ARCHIVE_OUTPUT_NAME ${target}-import)
      endif()
    elseif(CMAKE_SYSTEM_NAME STREQUAL Linux)
      # Hidden visibility is not enough: the C++ library's headers override it.
      target_link_options(${target}-shared PRIVATE "LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map")
    endif()
  endif()
  if(BUILD_SHARED_LIBS AND NOT SINEW_TOP_LEVEL)
    add_library(sinew::${name} ALIAS ${target}-shared)
  else()
    add_library(sinew::${name} ALIAS ${target})
  endif()
endfunction()
