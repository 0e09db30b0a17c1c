if(NOT SINEW_IO)
  return()
endif()
sinew_add_tests(test_*.c sinew::io sinew-zlib)
sinew_add_tests(*/test_*.c sinew::io sinew-zlib)

# This test reads the writer's JSON, and makes Jansson's allocations fail.
target_link_libraries(test_gltf_write PRIVATE sinew-jansson)

# So does this one, for the reader.
target_link_libraries(test_json_memory PRIVATE sinew-jansson)

# This test makes its inputs with the encoders of the libraries that sinew-io decodes with.
target_link_libraries(test_gltf_compressed PRIVATE sinew-meshoptimizer)
if(SINEW_HAS_DRACO)
  add_library(draco-encode STATIC gltf/draco_encode.cpp)
  set_target_properties(draco-encode PROPERTIES CXX_STANDARD 17)
  if(SINEW_SANITIZE)
    target_compile_options(draco-encode PRIVATE -fno-sanitize=all)
  endif()
  target_include_directories(draco-encode SYSTEM PRIVATE ${SINEW_draco_INCLUDE})
  target_link_libraries(draco-encode PRIVATE ${SINEW_draco_LIBRARY})
  target_compile_definitions(test_gltf_compressed PRIVATE HAS_DRACO)
  target_link_libraries(test_gltf_compressed PRIVATE draco-encode)
endif()

if(WIN32)
  return()
endif()

# The file layer, compiled with the standards and feature macros that a game may pass.
function(sinew_test_dialect name)
  add_executable(dialect_${name} dialect.c ${PROJECT_SOURCE_DIR}/src/io/platform/files.c ${SINEW_SYSTEM_FOLDER}/system.c)
  target_compile_options(dialect_${name} PRIVATE ${ARGN} -Werror=implicit-function-declaration)
  target_link_libraries(dialect_${name} PRIVATE test-support runtime-internals)
  set_target_properties(dialect_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  add_test(NAME dialect_${name} COMMAND dialect_${name})
endfunction()
sinew_test_dialect(strict -std=c11)
sinew_test_dialect(gnu -std=gnu17 -D_GNU_SOURCE)
sinew_test_dialect(default -std=c2x -D_DEFAULT_SOURCE)
sinew_test_dialect(old_posix -std=c11 -D_XOPEN_SOURCE=500 -D_POSIX_C_SOURCE=199506L)
