if(TARGET sinew-cli)
  add_test(NAME cli_files COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/files.sh $<TARGET_FILE:sinew-cli>)
  add_test(NAME cli_retarget COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/retarget.sh $<TARGET_FILE:sinew-cli>)
  add_test(NAME cli_graphs COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/graphs.sh $<TARGET_FILE:sinew-cli>)
  add_test(NAME example_rollback COMMAND example_rollback)
  add_test(NAME example_anticipation COMMAND example_anticipation)
  # Half way through, the head has finished its turn and the legs have barely begun theirs.
  set_tests_properties(example_anticipation PROPERTIES PASS_REGULAR_EXPRESSION " 21 +8[0-9] +6[0-9] +[23][0-9] +1[0-9]\n")
endif()
