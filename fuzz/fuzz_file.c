// Any file that sinew reads. The seeds decide which parser it exercises.
#include "harness.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    uint8_t *sealed = snw_is_pack(data, size) ? fuzz_reseal(data, size) : NULL;
    fuzz_play(
        snw_graph_load_memory(sealed ? sealed : data, size, SNW_DESC(snw_load_desc, .resolve = fuzz_resolve), NULL));
    free(sealed);
    return 0;
}
