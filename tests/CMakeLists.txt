# Each test_*.c is one cmocka program. Those in runtime/ need only the runtime library.
find_package(PkgConfig REQUIRED)
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
find_package(Threads REQUIRED)

file(GLOB SUPPORT_SOURCES CONFIGURE_DEPENDS support/*.c)
add_library(test-support STATIC ${SUPPORT_SOURCES})
target_include_directories(test-support PUBLIC .)
target_link_libraries(test-support PUBLIC sinew PkgConfig::CMOCKA Threads::Threads)

function(sinew_add_tests pattern)
  file(GLOB sources CONFIGURE_DEPENDS ${pattern})
  foreach(source ${sources})
    get_filename_component(name ${source} NAME_WE)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE test-support ${ARGN})
    target_compile_definitions(${name} PRIVATE SINEW_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    add_test(NAME ${name} COMMAND ${name})
  endforeach()
endfunction()

sinew_add_tests(runtime/test_*.c)
if(SINEW_IO)
  find_package(ZLIB REQUIRED)
  sinew_add_tests(test_*.c sinew::io ZLIB::ZLIB)
endif()

# Each folder with a CMakeLists.txt adds tests of another kind.
file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(list ${lists})
  get_filename_component(folder ${list} DIRECTORY)
  add_subdirectory(${folder})
endforeach()
