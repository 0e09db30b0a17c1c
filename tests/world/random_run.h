// One run of test_random_operations.c: a world, what a game would know of it, and hashes of what it has shown.
#ifndef TESTS_WORLD_RANDOM_RUN_H
#define TESTS_WORLD_RANDOM_RUN_H

#include "support/random_graphs.h"

#include <math.h>

enum { GRAPHS = 3, HANDLES = 24, MOST_MATRICES = HANDLES * BODY_JOINTS };
enum { MOST_INSTANCES = HANDLES - 4, MOST_SPAWNS = 4096, BYTES = 1 << 22 };
enum { DEEP_GRAPH = 0 }; // the one whose machines are always nested three deep
enum { GRAPH_WITHOUT_BODIES = 1 };

typedef struct bytes {
    uint8_t data[BYTES];
    size_t size;
} bytes;

// What the game itself must roll back.
typedef struct game {
    uint64_t seed;
    snw_instance handles[HANDLES]; // alive, dead or zero
    int32_t graph_of[HANDLES];     // SNW_NONE unless it is alive
    int32_t capacities[GRAPHS];    // 0 unless it is registered
    int32_t order[GRAPHS];         // of those that are
    int32_t registered_count;
    int32_t spawn_count;
    uint64_t logic; // a hash of all that snapshots decide
} game;

typedef struct window_belief {
    int32_t open;
    bool may_be_more;
} window_belief;

typedef struct run {
    const snw_model *model;
    snw_world *world;
    snw_graph *graphs[GRAPHS];
    uint64_t graph_seeds[GRAPHS];
    snw_pose *pose;
    game game;
    window_belief windows[HANDLES];
    uint64_t drawing; // a hash of the rest, which depends on what was drawn before
    uint32_t calm;    // how seldom commands come
    bool is_repeat;   // of a run that has checked what the failed calls left
    int32_t failures;
    int32_t full_pools; // how often an instance was seen with no room for a fade
} run;

static inline snw_graph *make_graph(const run *r, uint32_t index) {
    graph_recipe recipe = {.seed = r->graph_seeds[index], .is_rich = true, .is_deep = index == DEEP_GRAPH};
    recipe.has_phases = index != DEEP_GRAPH;
    recipe.has_creature = recipe.seed % 3 == 0;
    recipe.has_bodies = index != GRAPH_WITHOUT_BODIES;
    return make_random_graph(r->model, &recipe);
}

static inline uint32_t pick(run *r, uint32_t bound) {
    return random_below(&r->game.seed, bound);
}

static inline void mix(uint64_t *hash, uint64_t value) {
    *hash = (*hash ^ value) * UINT64_C(0x9e3779b97f4a7c15) + 1;
    *hash ^= *hash >> 29;
}

static inline void mix_floats(uint64_t *hash, const void *floats, size_t size) {
    for (size_t at = 0; at < size; at += sizeof(float)) {
        float value;
        uint32_t bits;
        memcpy(&value, (const char *)floats + at, sizeof value);
        memcpy(&bits, &value, sizeof bits);
        assert_true(isfinite(value));
        mix(hash, bits);
    }
}

static inline int32_t count_instances(const game *g, int32_t graph) {
    int32_t count = 0;
    for (int i = 0; i < HANDLES; i++)
        count += g->graph_of[i] == graph;
    return count;
}

#endif
