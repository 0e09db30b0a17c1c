#include "bench/game_bodies.h"

#include "sinew/proportions.h"

#include <stdio.h>

enum { INSTANCES_PER_BODY = 10, MOST_BODIES = 10000, MOST_SHAPED_JOINTS = 64 };

// From 0.8 to 1.2.
static float next_factor(uint32_t *seed) {
    *seed = *seed * 1664525U + 1013904223U;
    return 0.8f + 0.4f * (float)(*seed >> 8) / (float)(1 << 24);
}

// Every joint has all three factors, which is the most work that a body can be.
static bool make_body(snw_world *world, const snw_graph *graph, const char *name, uint32_t *seed, snw_error *error) {
    const snw_skeleton_desc *rig = snw_skeleton_data(snw_model_data(snw_graph_data(graph)->model)->skeleton);
    snw_joint_proportions joints[MOST_SHAPED_JOINTS];
    snw_proportions_desc desc = {.size = sizeof desc, .name = name, .joints = joints};
    for (; desc.joint_count < rig->joint_count && desc.joint_count < MOST_SHAPED_JOINTS; desc.joint_count++) {
        snw_joint_proportions *own = &joints[desc.joint_count];
        own->joint = rig->joints[desc.joint_count].name;
        own->length = next_factor(seed);
        own->width = next_factor(seed);
        own->size = next_factor(seed);
    }
    return snw_world_set_proportions(world, graph, &desc, error) == SNW_OK;
}

bool game_give_bodies(snw_world *world, const snw_graph *graph, const snw_instance *instances, int32_t count,
                      snw_error *error) {
    int32_t body_count = (count + INSTANCES_PER_BODY - 1) / INSTANCES_PER_BODY;
    if (body_count > MOST_BODIES)
        body_count = MOST_BODIES;
    uint32_t seed = 1;
    for (int32_t body = 0; body < body_count; body++) {
        char name[32];
        snprintf(name, sizeof name, "body %d", body);
        if (!make_body(world, graph, name, &seed, error))
            return false;
        for (int32_t i = body; i < count; i += body_count)
            snw_use_proportions(world, instances[i], snw_id_of(name));
    }
    return true;
}
