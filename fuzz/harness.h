// What the fuzz targets share. Whatever loads is also spawned, driven and evaluated.
#ifndef FUZZ_HARNESS_H
#define FUZZ_HARNESS_H

#include "sinew/io.h"
#include "sinew/sinew.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

// A copy, for the caller to free, with its envelope's size and checksum put right, so that changes reach the readers.
uint8_t *fuzz_reseal(const uint8_t *data, size_t size);

// Serves the mannequin, as a pack, for any file that an input refers to.
bool fuzz_resolve(void *user, const char *path, const void **bytes, size_t *size);

void fuzz_drive(snw_world *world, snw_instance instance);

// Accepts NULL, and destroys the graph.
void fuzz_play(snw_graph *graph);

#endif
