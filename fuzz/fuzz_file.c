// The files of one format, which FUZZ_TARGET names.
#include "harness.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const char *target = fuzz_target_of(data, size);
    if (target && strcmp(target, FUZZ_TARGET) != 0)
        return FUZZ_IGNORE;
    snw_graph *graph = fuzz_load(data, size);
    if (graph)
        fuzz_play(graph);
    snw_graph_destroy(graph);
    return 0;
}
