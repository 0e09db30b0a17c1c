// What the fuzz targets share. Whatever loads is also spawned, driven and evaluated.
#ifndef FUZZ_HARNESS_H
#define FUZZ_HARNESS_H

#include "sinew/io.h"
#include "sinew/sinew.h"

// Returning this keeps an input out of the corpus.
enum { FUZZ_IGNORE = -1 };

// An input may carry the files that it refers to: each follows this mark, its path and a newline.
#define FUZZ_FILE_MARK "\n@file "

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

// The name of the target that reads a file, or NULL if its first bytes do not tell.
const char *fuzz_target_of(const uint8_t *data, size_t size);

// Loads a file of any format as a graph, or returns NULL.
snw_graph *fuzz_load(const uint8_t *data, size_t size);

// A copy, for the caller to free, with its envelope's size and checksum put right, so that changes reach the readers.
uint8_t *fuzz_reseal(const uint8_t *data, size_t size);

// The graph of the version 1 fixture, one with the kinds of node and the depth that it lacks, and that of version 5.
enum { FUZZ_BUSY, FUZZ_NESTED, FUZZ_ROAMING, FUZZ_FIXTURES };
const snw_graph *fuzz_fixture(int which);

// It plays the model's first two clips.
snw_graph *fuzz_make_nested_graph(const snw_model *model);

// Plays a shot and changes the set, if the instance is of that graph.
void fuzz_act(snw_world *world, snw_instance instance, int32_t beat);

// A world with one instance of each fixture.
snw_world *fuzz_fixture_world(snw_instance instances[FUZZ_FIXTURES]);

void fuzz_drive(snw_world *world, snw_instance instance);

// Packs, skins, spawns and drives a graph.
void fuzz_play(const snw_graph *graph);

// Aborts with the error's message unless a promise of the library holds.
void fuzz_require(bool holds, const char *promise, const snw_error *error);

#endif
