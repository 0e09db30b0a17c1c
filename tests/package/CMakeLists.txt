# pkg-config gives the libraries by name. That must find the DLLs, since the zip lacks what a static sinew-io needs.
if(MINGW AND TARGET sinew-io-shared)
  add_test(NAME link_by_name COMMAND ${CMAKE_C_COMPILER} ${CMAKE_CURRENT_SOURCE_DIR}/animate.c -o by_name.exe
           -I${PROJECT_SOURCE_DIR}/include -L$<TARGET_LINKER_FILE_DIR:sinew-io-shared> -lsinew-io
           -L$<TARGET_LINKER_FILE_DIR:sinew-shared> -lsinew)
endif()

if(NOT UNIX OR NOT TARGET sinew-shared)
  return()
endif()

# Built here as well, so that it is linted and the shared libraries are run.
if(SINEW_IO)
  add_executable(animate animate.c)
  target_link_libraries(animate PRIVATE sinew-io-shared)
  set_target_properties(animate PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  add_test(NAME shared_libraries COMMAND animate ${PROJECT_SOURCE_DIR}/tests/fixtures/hero-v1.json)
endif()

# The root goes as fast as "speed" asks, which by default is 1 m/s.
find_program(SINEW_PYTHON python3)
if(SINEW_PYTHON)
  add_test(NAME example_python COMMAND ${SINEW_PYTHON} ${PROJECT_SOURCE_DIR}/examples/drive_graph.py
           $<TARGET_FILE:sinew-shared> ${PROJECT_SOURCE_DIR}/tests/fixtures/busy-v1.snw speed=1.3)
  set_tests_properties(example_python PROPERTIES PASS_REGULAR_EXPRESSION
    "frame 1: move \\(entered\\).*step \\(instant\\).*moved 1\\.(299|300|301) m\nlast matrix:( -?[01]\\.[0-9]+)+\n")
endif()
