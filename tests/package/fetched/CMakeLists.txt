# A user's project, which fetches sinew and must gain nothing but the libraries.
cmake_minimum_required(VERSION 3.18)
project(game LANGUAGES C)
enable_testing()

# It has its own Jansson, as a game that builds that from source would.
find_library(JANSSON jansson REQUIRED)
add_library(jansson INTERFACE)
target_link_libraries(jansson INTERFACE ${JANSSON})

include(FetchContent)
FetchContent_Declare(sinew GIT_REPOSITORY ${URL} GIT_TAG ${COMMIT})
FetchContent_MakeAvailable(sinew)

add_executable(animate ../animate.c)
target_link_libraries(animate PRIVATE sinew::io)

get_directory_property(folders DIRECTORY ${sinew_SOURCE_DIR} SUBDIRECTORIES)
list(FILTER folders EXCLUDE REGEX "/src(/io)?$")
get_directory_property(options CACHE_VARIABLES)
list(FILTER options INCLUDE REGEX "^(SINEW_[A-Z]+|BUILD_[A-Z_]+|CPACK_.*)$")
list(REMOVE_ITEM options SINEW_IO SINEW_DRACO BUILD_SHARED_LIBS)
get_directory_property(flags COMPILE_OPTIONS)
get_target_property(passed_on sinew::sinew INTERFACE_COMPILE_OPTIONS)
foreach(leak folders options flags passed_on CMAKE_BUILD_TYPE CMAKE_C_STANDARD CMAKE_RUNTIME_OUTPUT_DIRECTORY)
  if(${leak})
    message(SEND_ERROR "sinew leaked ${leak}: ${${leak}}")
  endif()
endforeach()

get_target_property(taken sinew-jansson INTERFACE_LINK_LIBRARIES)
if(NOT taken STREQUAL jansson)
  message(SEND_ERROR "sinew passed over the game's Jansson for ${taken}")
endif()
