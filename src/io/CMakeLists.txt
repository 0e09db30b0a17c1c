file(GLOB_RECURSE SINEW_IO_SOURCES CONFIGURE_DEPENDS *.c)
if(BUILD_SHARED_LIBS)
  # The runtime does not export its private helpers.
  list(APPEND SINEW_IO_SOURCES ../core/error.c ../core/memory.c ../core/names.c ../core/number.c)
endif()

add_library(sinew-io ${SINEW_IO_SOURCES})
add_library(sinew::io ALIAS sinew-io)
target_include_directories(sinew-io PRIVATE ..)
target_compile_definitions(sinew-io PRIVATE _XOPEN_SOURCE=700)
target_compile_options(sinew-io PRIVATE ${SINEW_STRICT})

find_package(ZLIB REQUIRED)
find_package(EXPAT REQUIRED)
target_link_libraries(sinew-io PUBLIC sinew PRIVATE ZLIB::ZLIB EXPAT::EXPAT)

foreach(library jansson meshoptimizer)
  find_path(SINEW_${library}_INCLUDE ${library}.h REQUIRED)
  find_library(SINEW_${library}_LIBRARY ${library} REQUIRED)
  target_include_directories(sinew-io SYSTEM PRIVATE ${SINEW_${library}_INCLUDE})
  target_link_libraries(sinew-io PRIVATE ${SINEW_${library}_LIBRARY})
endforeach()

if(SINEW_HAS_DRACO)
  target_sources(sinew-io PRIVATE gltf/draco.cpp)
  set_target_properties(sinew-io PROPERTIES CXX_STANDARD 17 CXX_VISIBILITY_PRESET hidden)
  if(SINEW_SANITIZE)
    # The C++ compiler need not be of the same family as the C compiler.
    set_source_files_properties(gltf/draco.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=all)
  endif()
  target_compile_definitions(sinew-io PRIVATE SNW_HAS_DRACO)
  target_include_directories(sinew-io SYSTEM PRIVATE ${SINEW_draco_INCLUDE})
  target_link_libraries(sinew-io PRIVATE ${SINEW_draco_LIBRARY})
endif()
