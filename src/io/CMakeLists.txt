# Of platform/, only this system's folder is built. Its program.c is for apps/.
file(GLOB_RECURSE SINEW_IO_SOURCES CONFIGURE_DEPENDS *.c)
list(FILTER SINEW_IO_SOURCES EXCLUDE REGEX "/platform/(posix|windows)/[^/]*$")
list(APPEND SINEW_IO_SOURCES ${SINEW_SYSTEM_FOLDER}/system.c ${SINEW_SYSTEM_FOLDER}/transcode.c)
add_library(sinew-io STATIC ${SINEW_IO_SOURCES})
target_include_directories(sinew-io PRIVATE ..)
target_compile_options(sinew-io PRIVATE ${SINEW_STRICT})

set(dependencies sinew-jansson sinew-expat sinew-zlib sinew-meshoptimizer)
if(NOT WIN32)
  find_package(Iconv REQUIRED) # part of the C library on Linux
  list(APPEND dependencies Iconv::Iconv)
endif()

if(SINEW_HAS_DRACO)
  target_sources(sinew-io PRIVATE gltf/draco.cpp)
  set_target_properties(sinew-io PROPERTIES CXX_STANDARD 17 CXX_VISIBILITY_PRESET hidden)
  if(SINEW_SANITIZE)
    # The C++ compiler need not be of the same family as the C compiler.
    set_source_files_properties(gltf/draco.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=all)
  endif()
  target_compile_definitions(sinew-io PRIVATE SNW_HAS_DRACO)
  target_include_directories(sinew-io SYSTEM PRIVATE ${SINEW_draco_INCLUDE})
  list(APPEND dependencies ${SINEW_draco_LIBRARY})
endif()

# The installed package finds these again by name, so it holds no path of the machine that built it.
target_link_libraries(sinew-io PUBLIC sinew PRIVATE "$<BUILD_INTERFACE:${dependencies}>")

sinew_finish_library(sinew-io io)
if(TARGET sinew-io-shared)
  # The runtime does not export its private helpers.
  target_sources(sinew-io-shared PRIVATE ../core/error.c ../core/memory.c ../core/names.c ../core/number.c)
  target_include_directories(sinew-io-shared PRIVATE ..)
  target_link_libraries(sinew-io-shared PUBLIC sinew-shared PRIVATE ${dependencies})
  if(SINEW_HAS_DRACO)
    set_target_properties(sinew-io-shared PROPERTIES LINKER_LANGUAGE CXX)
  endif()
endif()
