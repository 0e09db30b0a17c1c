# A user's project, on an installed sinew.
cmake_minimum_required(VERSION 3.18)
project(game LANGUAGES C)
find_package(sinew 0.1 REQUIRED COMPONENTS ${PARTS})

add_executable(animate_packs ../animate.c)
target_compile_definitions(animate_packs PRIVATE PACKS_ONLY)
target_link_libraries(animate_packs PRIVATE sinew::sinew)
if(PARTS)
  add_executable(animate ../animate.c)
  target_link_libraries(animate PRIVATE sinew::io)
endif()
