# Drivers keep memory until exit, and are unloaded before leaks are sought.
function(sinew_uses_driver test)
  set_tests_properties(${test} PROPERTIES ENVIRONMENT ASAN_OPTIONS=detect_leaks=0 TIMEOUT 900)
endfunction()

add_subdirectory(characters)
if(NOT WIN32) # their scripts need a POSIX shell. CI runs those of cli/ on the Windows program, from outside Wine.
  foreach(folder cli render viewer)
    add_subdirectory(${folder})
  endforeach()
endif()
