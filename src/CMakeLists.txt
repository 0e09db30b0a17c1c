file(GLOB_RECURSE SINEW_SOURCES CONFIGURE_DEPENDS
  core/*.c kernels/*.c asset/*.c pose/*.c ik/*.c retarget/*.c graph/*.c world/*.c cook/*.c)

add_library(sinew STATIC ${SINEW_SOURCES})
target_include_directories(sinew PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> PRIVATE .)
target_compile_options(sinew PRIVATE ${SINEW_STRICT})
if(NOT WIN32)
  # Only the optional pool uses threads, and most C libraries have them built in.
  set(THREADS_PREFER_PTHREAD_FLAG ON)
  find_package(Threads)
  target_link_libraries(sinew PUBLIC m ${CMAKE_THREAD_LIBS_INIT})
endif()

sinew_finish_library(sinew sinew)
if(TARGET sinew-shared AND NOT WIN32)
  target_link_libraries(sinew-shared PUBLIC m PRIVATE ${CMAKE_THREAD_LIBS_INIT})
endif()
