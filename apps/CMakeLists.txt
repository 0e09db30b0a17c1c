option(SINEW_VIEWER "Build the renderer and the viewer, where their packages are found" ON)

file(GLOB SINEW_CHARACTER_SOURCES CONFIGURE_DEPENDS characters/*.c)
add_library(sinew-characters STATIC ${SINEW_CHARACTER_SOURCES})
target_include_directories(sinew-characters PUBLIC .)
target_compile_options(sinew-characters PRIVATE ${SINEW_STRICT})
target_link_libraries(sinew-characters PUBLIC sinew)

# Two programs share the commands. `sinew` hands those that draw to `sinew-viewer`, and so never loads OpenGL.
file(GLOB SINEW_CLI_SOURCES CONFIGURE_DEPENDS common/*.c cli/*.c bench/*.c)
list(FILTER SINEW_CLI_SOURCES EXCLUDE REGEX "/view_launch\\.c$")
add_library(sinew-commands OBJECT ${SINEW_CLI_SOURCES} ${SINEW_SYSTEM_FOLDER}/program.c)
target_include_directories(sinew-commands PUBLIC . ../src) # for io/platform/ alone
target_compile_definitions(sinew-commands PUBLIC _XOPEN_SOURCE=700) # for strdup
target_compile_options(sinew-commands PRIVATE ${SINEW_STRICT})
target_link_libraries(sinew-commands PUBLIC sinew::io sinew-characters sinew-jansson)

add_executable(sinew-cli cli/view_launch.c)
set_target_properties(sinew-cli PROPERTIES OUTPUT_NAME sinew)
target_compile_options(sinew-cli PRIVATE ${SINEW_STRICT})
target_link_libraries(sinew-cli PRIVATE sinew-commands)

if(SINEW_VIEWER)
  include(../cmake/graphics.cmake)
endif()
if(TARGET sinew-graphics)
  add_subdirectory(render)
  add_subdirectory(viewer)
else()
  message(STATUS "Leaving out the viewer; docs/viewer.md lists its packages")
endif()
