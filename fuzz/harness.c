#include "harness.h"

#include "characters/characters.h"
#include "core/stream.h"

#include <stdlib.h>
#include <string.h>

uint8_t *fuzz_reseal(const uint8_t *data, size_t size) {
    uint8_t *copy = malloc(size ? size : 1);
    if (!copy)
        abort();
    memcpy(copy, data, size);
    if (size >= SNW_ENVELOPE_SIZE) {
        snw_stream stream = snw_stream_writer(copy, size);
        stream.position = size;
        snw_stream_seal(&stream, (const char *)data, data[4]);
    }
    return copy;
}

bool fuzz_resolve(void *user, const char *path, const void **bytes, size_t *size) {
    static uint8_t pack[1 << 16];
    static size_t pack_size;
    (void)user, (void)path;
    if (!pack_size) {
        snw_model *mannequin = mannequin_create(NULL);
        snw_model_desc desc = *snw_model_data(mannequin);
        desc.mesh_count = 0;
        snw_model *bare = snw_model_create(&desc, NULL);
        pack_size = snw_model_pack(bare, pack, sizeof pack);
        snw_model_destroy(bare);
        snw_model_destroy(mannequin);
    }
    *bytes = pack;
    *size = pack_size;
    return pack_size <= sizeof pack;
}

void fuzz_drive(snw_world *world, snw_instance instance) {
    static const float steps[] = {0, 1 / 60.0f, 0.05f, 0.3f, 0.01f, 0.01f, 0.01f, 2.5f};
    const snw_graph_info *info = snw_graph_data(snw_get_graph(world, instance));
    size_t count = (size_t)snw_world_layout(world)->matrix_count;
    snw_matrix *joints = malloc(count * sizeof *joints);
    for (int32_t frame = 0; joints && frame < 8; frame++) {
        int32_t probes;
        snw_world_update(world, steps[frame]);
        snw_world_ground_probes(world, &probes, NULL);
        snw_world_evaluate(world, joints, count);
        (frame % 3 ? snw_play : snw_queue)(world, instance, frame * 3 % info->state_count, 0.2f);
        for (int32_t param = 0; param < info->param_count; param++)
            if (snw_set_float(world, instance, param, (float)frame - 1.5f) != SNW_OK && (param + frame) % 2)
                snw_trigger(world, instance, param), snw_set_bool(world, instance, param, frame > 3);
        if (frame == 5)
            snw_set_speed(world, instance, SNW_NONE, -1.5f), snw_seek(world, instance, SNW_NONE, 0.4f);
    }
    free(joints);
    // What the runtime has reached, it must accept back.
    static uint8_t snapshot[SNW_MAX_INSTANCE_BYTES + 64];
    size_t size = snw_snapshot(world, instance, snapshot, sizeof snapshot);
    if (snw_restore(world, instance, snapshot, size, NULL) != SNW_OK)
        abort();
}

void fuzz_play(snw_graph *graph) {
    snw_world *world =
        graph ? snw_world_create(SNW_DESC(snw_world_desc, .max_instances = 6, .max_events = 64), NULL) : NULL;
    snw_instance instance = {0};
    for (int i = 0; world && i < 6; i++) // enough for a batch
        instance = snw_spawn(world, graph, NULL);
    if (instance.id)
        fuzz_drive(world, instance);
    snw_world_destroy(world);
    snw_graph_destroy(graph);
}
