add_executable(golden golden.c)
target_include_directories(golden PRIVATE ..)
target_link_libraries(golden PRIVATE sinew)
set_target_properties(golden PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_test(NAME golden COMMAND golden ${PROJECT_SOURCE_DIR}/tests/fixtures)

if(CMAKE_SYSTEM_NAME STREQUAL Linux AND CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64 AND NOT CMAKE_CROSSCOMPILING
   AND NOT SINEW_SANITIZE AND NOT SINEW_FUZZ)
  # The script builds its own copy. This one has the project's warnings.
  add_executable(avatar_frame avatar_frame.c)
  target_include_directories(avatar_frame PRIVATE ..)
  target_link_libraries(avatar_frame PRIVATE sinew)
  set_target_properties(avatar_frame PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  add_test(NAME small_stack COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/small_stack.sh ${CMAKE_C_COMPILER}
           ${PROJECT_SOURCE_DIR} $<TARGET_FILE:sinew>)
endif()
