add_library(fuzz-harness STATIC harness.c files.c nested_graph.c)
target_include_directories(fuzz-harness PUBLIC ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/apps)
target_compile_definitions(fuzz-harness PUBLIC SINEW_FIXTURES="${PROJECT_SOURCE_DIR}/tests/fixtures")
target_link_libraries(fuzz-harness PUBLIC sinew::io)
add_custom_target(fuzzers)

# What these do is no news to the fuzzer.
set_source_files_properties(files.c mutate_text.c PROPERTIES COMPILE_OPTIONS -fno-sanitize=fuzzer-no-link)

# The kernels hardly branch, and take minutes to compile with sanitizers, so only the set that usually runs is optimised.
foreach(kernels ${PROJECT_SOURCE_DIR}/src/kernels ${PROJECT_SOURCE_DIR}/src/ik/lanes)
  set_source_files_properties(${kernels}/set_plain.c ${kernels}/set_sse2.c TARGET_DIRECTORY sinew
                              PROPERTIES COMPILE_OPTIONS "-O0;-fno-sanitize=fuzzer-no-link")
  set_source_files_properties(${kernels}/set_avx2.c TARGET_DIRECTORY sinew
                              PROPERTIES COMPILE_OPTIONS -fno-sanitize=fuzzer-no-link)
endforeach()

function(sinew_add_fuzzer name)
  add_executable(fuzz_${name} ${ARGN})
  target_compile_definitions(fuzz_${name} PRIVATE FUZZ_TARGET="${name}" _XOPEN_SOURCE=700)
  target_link_libraries(fuzz_${name} PRIVATE fuzz-harness)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  add_dependencies(fuzzers fuzz_${name})
endfunction()

foreach(name gltf fbx bvh xml graph)
  sinew_add_fuzzer(${name} fuzz_file.c mutate_text.c)
endforeach()
sinew_add_fuzzer(pack fuzz_file.c)
sinew_add_fuzzer(snapshot fuzz_snapshot.c)
sinew_add_fuzzer(state fuzz_state.c)
sinew_add_fuzzer(recording fuzz_recording.c)
set(common ${PROJECT_SOURCE_DIR}/apps/common)
set(cli ${PROJECT_SOURCE_DIR}/apps/cli)
add_library(fuzz-commands STATIC ${common}/script.c ${common}/messages.c ${common}/options.c ${common}/load.c
            ${common}/inputs.c ${common}/libraries.c ${common}/paths.c ${common}/words.c ${cli}/clip_options.c
            ${cli}/clip_sources.c ${SINEW_SYSTEM_FOLDER}/program.c)
target_compile_definitions(fuzz-commands PRIVATE _XOPEN_SOURCE=700)
target_link_libraries(fuzz-commands PUBLIC fuzz-harness sinew-characters)
foreach(name script list)
  sinew_add_fuzzer(${name} fuzz_${name}.c mutate_text.c)
  target_link_libraries(fuzz_${name} PRIVATE fuzz-commands)
endforeach()

add_executable(make_seeds make_seeds.c)
target_link_libraries(make_seeds PRIVATE fuzz-harness)
add_dependencies(fuzzers make_seeds)

find_package(PkgConfig REQUIRED)
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
set(tests ${PROJECT_SOURCE_DIR}/tests)
add_library(seed-keeper OBJECT keep_seeds.c ${tests}/support/support.c ${tests}/support/stage.c)
target_include_directories(seed-keeper PUBLIC ${tests})
target_link_libraries(seed-keeper PUBLIC fuzz-harness PkgConfig::CMOCKA sinew-jansson sinew-meshoptimizer)
target_link_options(seed-keeper PUBLIC LINKER:--wrap=snw_model_load_memory,--wrap=snw_graph_load_memory)
file(GLOB sources CONFIGURE_DEPENDS ${tests}/io/bvh/test_*.c ${tests}/io/fbx/test_*.c ${tests}/io/gltf/test_*.c
     ${tests}/io/xml/test_*.c ${tests}/io/load/test_saved_text.c ${tests}/io/graph/test_*.c)
foreach(source ${sources})
  get_filename_component(name ${source} NAME_WE)
  add_executable(seeds_${name} ${source})
  target_compile_definitions(seeds_${name} PRIVATE SINEW_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_compile_options(seeds_${name} PRIVATE -O0 -fno-sanitize=all)
  target_link_libraries(seeds_${name} PRIVATE seed-keeper)
  add_dependencies(fuzzers seeds_${name})
endforeach()
