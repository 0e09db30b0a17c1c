# Drivers keep memory until exit, and are unloaded before leaks are sought.
function(sinew_uses_driver test)
  set_tests_properties(${test} PROPERTIES ENVIRONMENT ASAN_OPTIONS=detect_leaks=0 TIMEOUT 900)
endfunction()

foreach(folder characters cli render viewer)
  add_subdirectory(${folder})
endforeach()
