if(NOT TARGET game-hand OR CMAKE_CROSSCOMPILING)
  return()
endif()

foreach(game hand third_person)
  sinew_add_tests(replay_${game}.c game-${game})
endforeach()
sinew_add_tests(actions_third_person.c game-third_person)

if(TARGET example_third_person)
  add_test(NAME game_options COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/options.sh $<TARGET_FILE:example_third_person>
           ${PROJECT_SOURCE_DIR}/examples/hand/hand.glb $<TARGET_FILE:sinew-cli>)
endif()

add_test(NAME hand_model_is_current COMMAND sh -ec "$<TARGET_FILE:example_hand_maker> .; cmp hand.glb \"$0\""
         ${PROJECT_SOURCE_DIR}/examples/hand/hand.glb)

set(files ${PROJECT_BINARY_DIR}/examples/third_person_files)

# A page's program is its blocks of C in order. Each block of JSON is the file that was last named above it.
function(extract_blocks page program)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/${page})
  file(READ ${PROJECT_SOURCE_DIR}/docs/${page} text)
  set(rest "${text}")
  set(blocks "")
  while(rest MATCHES "```c\n([^`]*)```(.*)")
    string(APPEND blocks "${CMAKE_MATCH_1}")
    set(rest "${CMAKE_MATCH_2}")
  endwhile()
  file(GENERATE OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/${program} CONTENT "${blocks}")
  while(text MATCHES "`([a-z_]+\\.json)`[^`]*```json\n([^`]*)```(.*)")
    file(GENERATE OUTPUT ${files}/${CMAKE_MATCH_1} CONTENT "${CMAKE_MATCH_2}")
    set(text "${CMAKE_MATCH_3}")
  endwhile()
endfunction()

extract_blocks(recipes.md recipes.inc)
sinew_add_tests(recipes.c sinew::io)
target_include_directories(recipes PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
add_dependencies(recipes third-person-files)
set_tests_properties(recipes PROPERTIES WORKING_DIRECTORY ${files})

extract_blocks(tutorial.md controller.c)
add_executable(tutorial ${CMAKE_CURRENT_BINARY_DIR}/controller.c)
target_compile_options(tutorial PRIVATE ${SINEW_STRICT} -Werror)
target_link_libraries(tutorial PRIVATE sinew::io)
add_dependencies(tutorial third-person-files)
add_test(NAME tutorial COMMAND tutorial WORKING_DIRECTORY ${files})
# One line only: the cancelled attack deals nothing.
set_tests_properties(tutorial PROPERTIES PASS_REGULAR_EXPRESSION "^hits for 10\nstands 0.75 m up\n$")
