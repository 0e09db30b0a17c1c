if(TARGET sinew-characters)
  sinew_add_tests(test_*.c sinew-characters)
endif()
