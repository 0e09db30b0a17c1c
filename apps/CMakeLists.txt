file(GLOB SINEW_CHARACTER_SOURCES CONFIGURE_DEPENDS characters/*.c)
add_library(sinew-characters STATIC ${SINEW_CHARACTER_SOURCES})
target_include_directories(sinew-characters PUBLIC .)
target_compile_options(sinew-characters PRIVATE ${SINEW_STRICT})
target_link_libraries(sinew-characters PUBLIC sinew)

file(GLOB SINEW_CLI_SOURCES CONFIGURE_DEPENDS cli/*.c)

add_executable(sinew-cli ${SINEW_CLI_SOURCES})
set_target_properties(sinew-cli PROPERTIES OUTPUT_NAME sinew)
target_include_directories(sinew-cli PRIVATE .)
target_compile_definitions(sinew-cli PRIVATE _XOPEN_SOURCE=700)
target_compile_options(sinew-cli PRIVATE ${SINEW_STRICT})
target_link_libraries(sinew-cli PRIVATE sinew::io sinew-characters)
