// Frames of avatars whose springs collide and whose eyes move, for small_stack.sh: avatar_frame PACK.
#include "fixtures/fixtures.h"

enum { AVATARS = 9, FRAMES = 10, ROOM = 16 }; // room for the joints, or the channels, of each

int main(int argc, char **argv) {
    static snw_matrix joints[AVATARS * ROOM];
    static float channels[AVATARS * ROOM];
    snw_graph *graph = argc == 2 ? read_graph(argv[1], NULL) : NULL;
    snw_world *world = snw_world_create(SNW_DESC(snw_world_desc, .kernels = SNW_KERNELS_SSE2), NULL);
    if (!graph || !world)
        return 1;
    snw_instance avatars[AVATARS];
    for (int32_t i = 0; i < AVATARS; i++) {
        avatars[i] = snw_spawn(world, graph, NULL);
        snw_set_float(world, avatars[i], snw_graph_find_param(graph, "amount"), 0.5f);
        snw_set_detail(world, avatars[i], (snw_detail){.joint_level = i > 0}); // which keeps them in the batch
    }
    const snw_frame_desc *frame = SNW_DESC(snw_frame_desc, .joints = joints, .joint_capacity = AVATARS * ROOM,
                                           .channels = channels, .channel_capacity = AVATARS * ROOM);
    snw_status status = SNW_OK;
    for (int32_t f = 0; f < FRAMES && status == SNW_OK; f++) {
        snw_matrix place = snw_matrix_identity();
        place.m[2][3] = (float)(f % 2); // so that the hair is thrown against the head
        snw_world_update(world, 1 / 30.0f);
        for (int32_t i = 0; i < AVATARS; i++)
            snw_set_placement(world, avatars[i], &place);
        status = snw_world_evaluate_frame(world, frame);
    }
    bool has_run = status == SNW_OK && snw_world_counters(world)->modified > 0;
    snw_world_destroy(world);
    snw_graph_destroy(graph);
    return !has_run;
}
