# Each file is one program, built as example_NAME.
file(GLOB sources CONFIGURE_DEPENDS *.c)
foreach(source ${sources})
  get_filename_component(name ${source} NAME_WE)
  add_executable(example_${name} ${source})
  target_compile_options(example_${name} PRIVATE ${SINEW_STRICT})
  target_link_libraries(example_${name} PRIVATE sinew::io sinew-characters)
endforeach()
