enable_language(CXX)

file(GLOB sources CONFIGURE_DEPENDS *.c *.cpp)
add_executable(sinew-viewer ${sources})
set_target_properties(sinew-viewer PROPERTIES CXX_STANDARD 17 CXX_EXTENSIONS OFF)
target_compile_options(sinew-viewer PRIVATE ${SINEW_STRICT})
target_link_libraries(sinew-viewer PRIVATE sinew-commands sinew-render PkgConfig::SINEW_WINDOW ${CMAKE_DL_LIBS})
