# The compute shader that poses on the GPU. Where glslang is found, a build of sinew by itself also makes its SPIR-V.
set(SINEW_SHADER_DIR ${PROJECT_SOURCE_DIR}/shaders CACHE INTERNAL "The folder of poses.comp")
if(NOT SINEW_TOP_LEVEL)
  return()
endif()
find_program(SINEW_glslang_PROGRAM glslangValidator)
if(NOT SINEW_glslang_PROGRAM)
  message(STATUS "Leaving out poses.spv, which needs glslangValidator")
  return()
endif()
set(SINEW_POSES_SPIRV ${PROJECT_BINARY_DIR}/poses.spv)
add_custom_command(OUTPUT ${SINEW_POSES_SPIRV} DEPENDS ${SINEW_SHADER_DIR}/poses.comp VERBATIM
  COMMAND ${SINEW_glslang_PROGRAM} --quiet -V -o ${SINEW_POSES_SPIRV} ${SINEW_SHADER_DIR}/poses.comp)
add_custom_target(sinew-spirv ALL DEPENDS ${SINEW_POSES_SPIRV})
