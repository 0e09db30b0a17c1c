if(TARGET sinew-render)
  sinew_add_tests(test_gpu_skinning.c sinew-render sinew-characters)
  sinew_uses_driver(test_gpu_skinning)
endif()
