sinew_add_tests(test_debug_lines.c)

# A test exits with 77 where no driver answers. Drivers keep memory until exit, and are unloaded before leaks are sought.
function(sinew_needs_driver test)
  set_tests_properties(${test} PROPERTIES SKIP_RETURN_CODE 77 ENVIRONMENT ASAN_OPTIONS=detect_leaks=0 TIMEOUT 900)
endfunction()

if(TARGET sinew-cli)
  add_test(NAME viewer_missing COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/missing.sh $<TARGET_FILE:sinew-cli>)
endif()
if(TARGET sinew-render)
  sinew_add_tests(test_gpu_skinning.c sinew-render sinew-characters)
  sinew_needs_driver(test_gpu_skinning)
endif()
if(TARGET sinew-viewer)
  add_test(NAME viewer_render COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/render.sh $<TARGET_FILE:sinew-cli>)
  sinew_needs_driver(viewer_render)
endif()
