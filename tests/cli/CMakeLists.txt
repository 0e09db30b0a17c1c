if(TARGET sinew-cli)
  add_test(NAME cli_files COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/files.sh $<TARGET_FILE:sinew-cli>)
  add_test(NAME cli_retarget COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/retarget.sh $<TARGET_FILE:sinew-cli>)
endif()
