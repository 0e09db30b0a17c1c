// Recordings. An input is the items of one, which follow the graph of a fixture and its list of two instances.
#include "harness.h"

#include "world/record/format.h"

#include <stdlib.h>

typedef struct recording {
    uint8_t *bytes;
    size_t size;
} recording;

static bool append(void *user, const void *bytes, size_t size) {
    recording *r = user;
    uint8_t *grown = realloc(r->bytes, r->size + size + 1);
    if (!grown)
        abort();
    memcpy(grown + r->size, bytes, size);
    *r = (recording){grown, r->size + size};
    return true;
}

// Its tag and version, and the blocks of its graph and its tracks.
static recording make_opening(void) {
    recording r = {0};
    snw_instance instances[FUZZ_FIXTURES];
    snw_world *world = fuzz_fixture_world(instances);
    const snw_instance pair[] = {instances[FUZZ_NESTED], snw_spawn(world, fuzz_fixture(FUZZ_NESTED), NULL)};
    snw_world_start_recording(
        world, SNW_DESC(snw_recording_desc, .instances = pair, .instance_count = 2, .write = append, .user = &r), NULL);
    snw_world_destroy(world);
    r.size = 8;
    for (int block = 0; block < 2; block++) {
        snw_block_head head;
        memcpy(&head, r.bytes + r.size, sizeof head);
        r.size += sizeof head + head.size;
    }
    return r;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    enum { MOST_FRAMES = 40 };
    static recording opening;
    if (!opening.bytes)
        opening = make_opening();
    size -= size % sizeof(uint32_t);
    snw_block_head head = {.size = (uint32_t)size, .checksum = snw_items_checksum(data, size)};
    recording whole = {0};
    append(&whole, opening.bytes, opening.size);
    append(&whole, &head, sizeof head);
    append(&whole, data, size);
    const snw_graph *other = size / sizeof(uint32_t) % 3 == 0 ? fuzz_fixture(FUZZ_BUSY) : NULL;
    snw_replay *replay = snw_replay_create(whole.bytes, whole.size, SNW_DESC(snw_replay_desc, .graph = other), NULL);
    free(whole.bytes);
    if (!replay)
        return 0;
    const snw_replay_info *info = snw_replay_data(replay);
    for (int i = 0; i < MOST_FRAMES && snw_replay_step(replay); i++)
        fuzz_require(snw_get_graph(info->world, info->instances[0]), "a replay keeps its instances", &(snw_error){0});
    snw_replay_seek(replay, info->start_frame + 1);
    snw_replay_destroy(replay);
    return 0;
}
