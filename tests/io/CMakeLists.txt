if(NOT SINEW_IO)
  return()
endif()
find_package(ZLIB REQUIRED)
sinew_add_tests(test_*.c sinew::io ZLIB::ZLIB)
sinew_add_tests(*/test_*.c sinew::io ZLIB::ZLIB)

# This test reads the writer's JSON, and makes Jansson's allocations fail.
target_link_libraries(test_gltf_write PRIVATE ${SINEW_jansson_LIBRARY})
target_include_directories(test_gltf_write SYSTEM PRIVATE ${SINEW_jansson_INCLUDE})

# So does this one, for the reader.
target_link_libraries(test_json_memory PRIVATE ${SINEW_jansson_LIBRARY})
target_include_directories(test_json_memory SYSTEM PRIVATE ${SINEW_jansson_INCLUDE})

# This test makes its inputs with the encoders of the libraries that sinew-io decodes with.
target_link_libraries(test_gltf_compressed PRIVATE ${SINEW_meshoptimizer_LIBRARY})
target_include_directories(test_gltf_compressed SYSTEM PRIVATE ${SINEW_meshoptimizer_INCLUDE})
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
