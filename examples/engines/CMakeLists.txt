# A crowd in each engine that is found. This folder also builds alone, against an installed sinew, as your project would.
cmake_minimum_required(VERSION 3.18)
project(sinew_engines LANGUAGES C)
if(NOT TARGET sinew::io)
  find_package(sinew REQUIRED COMPONENTS io)
endif()

find_package(raylib 5.5 QUIET)
if(NOT raylib_FOUND) # each of its major versions answers only to its own number
  find_package(raylib 6.0 QUIET)
endif()
if(raylib_FOUND)
  add_executable(raylib_crowd raylib_crowd.c)
  target_compile_options(raylib_crowd PRIVATE ${SINEW_STRICT})
  target_link_libraries(raylib_crowd PRIVATE sinew::io raylib)
endif()

find_package(SDL3 CONFIG QUIET)
find_program(SINEW_glslang_PROGRAM glslangValidator)
find_path(SINEW_stb_INCLUDE stb_image.h PATH_SUFFIXES stb)
if(SDL3_FOUND AND SINEW_glslang_PROGRAM AND SINEW_stb_INCLUDE)
  set(shaders ${CMAKE_CURRENT_SOURCE_DIR}/sdl3_crowd.glsl)
  add_custom_command(OUTPUT vertex_spirv.h fragment_spirv.h DEPENDS ${shaders} VERBATIM
    COMMAND ${SINEW_glslang_PROGRAM} --quiet -V -S vert -DVERTEX --vn vertex_spirv -o vertex_spirv.h ${shaders}
    COMMAND ${SINEW_glslang_PROGRAM} --quiet -V -S frag --vn fragment_spirv -o fragment_spirv.h ${shaders})
  set(poses ${SINEW_SHADER_DIR}/poses.comp)
  add_custom_command(OUTPUT poses_spirv.h DEPENDS ${poses} VERBATIM
    COMMAND ${SINEW_glslang_PROGRAM} --quiet -V --vn poses_spirv -o poses_spirv.h ${poses})
  add_custom_target(sdl3_shaders DEPENDS vertex_spirv.h fragment_spirv.h poses_spirv.h)
  foreach(sample sdl3_crowd sdl3_gpu_crowd)
    add_executable(${sample} sdl3_crowd.c)
    add_dependencies(${sample} sdl3_shaders)
    target_include_directories(${sample} SYSTEM PRIVATE ${SINEW_stb_INCLUDE} ${CMAKE_CURRENT_BINARY_DIR})
    target_compile_definitions(${sample} PRIVATE STB_IMAGE_IMPLEMENTATION)
    target_compile_options(${sample} PRIVATE ${SINEW_STRICT})
    target_link_libraries(${sample} PRIVATE sinew::io SDL3::SDL3)
  endforeach()
  target_compile_definitions(sdl3_gpu_crowd PRIVATE POSES_ON_GPU)
elseif(SDL3_FOUND)
  message(STATUS "Leaving out sdl3_crowd, which also needs glslangValidator and stb_image.h")
endif()

if(CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR AND NOT TARGET raylib_crowd AND NOT TARGET sdl3_crowd)
  message(FATAL_ERROR "No sample can be built. They need raylib 5.5 or 6.0, or else SDL3, glslangValidator and "
                      "stb_image.h. Name their folders in CMAKE_PREFIX_PATH.")
endif()
