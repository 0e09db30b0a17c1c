if(NOT TARGET game-hand)
  return()
endif()

foreach(game hand third_person)
  sinew_add_tests(replay_${game}.c game-${game})
endforeach()
sinew_add_tests(actions_third_person.c game-third_person)

if(TARGET example_third_person)
  add_test(NAME game_options COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/options.sh $<TARGET_FILE:example_third_person>
           ${PROJECT_SOURCE_DIR}/examples/hand/hand.glb)
endif()

add_test(NAME hand_model_is_current COMMAND sh -ec "$<TARGET_FILE:example_hand_maker> .; cmp hand.glb \"$0\""
         ${PROJECT_SOURCE_DIR}/examples/hand/hand.glb)

# The tutorial's program is its blocks of C in order, and its graph is its block of JSON.
set(tutorial ${PROJECT_SOURCE_DIR}/docs/tutorial.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${tutorial})
function(extract_blocks language file)
  file(READ ${tutorial} rest)
  set(blocks "")
  while(rest MATCHES "```${language}\n([^`]*)```(.*)")
    string(APPEND blocks "${CMAKE_MATCH_1}")
    set(rest "${CMAKE_MATCH_2}")
  endwhile()
  file(GENERATE OUTPUT ${file} CONTENT "${blocks}")
endfunction()

set(files ${PROJECT_BINARY_DIR}/examples/third_person_files)
extract_blocks(c ${CMAKE_CURRENT_BINARY_DIR}/controller.c)
extract_blocks(json ${files}/controller.json)
add_executable(tutorial ${CMAKE_CURRENT_BINARY_DIR}/controller.c)
target_compile_options(tutorial PRIVATE ${SINEW_STRICT} -Werror)
target_link_libraries(tutorial PRIVATE sinew::io)
add_dependencies(tutorial third-person-files)
add_test(NAME tutorial COMMAND tutorial WORKING_DIRECTORY ${files})
set_tests_properties(tutorial PROPERTIES PASS_REGULAR_EXPRESSION
                     "^hit begins, [12]\\.. m up\nhit ends, [12]\\.. m up\nstands 0.75 m up\n$")
