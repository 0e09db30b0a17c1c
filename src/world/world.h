#ifndef SNW_WORLD_WORLD_H
#define SNW_WORLD_WORLD_H

#include "graph/modifiers.h"
#include "graph/state.h"
#include "sinew/attach.h"
#include "sinew/crowd.h"

// A handle is a generation, a flock and a home, from its top bit down.
enum { SNW_HOME_BITS = 24, SNW_FLOCK_BITS = 10, SNW_GENERATION_BITS = 30 };

// Instances that workers take at a time.
enum { SNW_UPDATE_CHUNK = 512, SNW_EVALUATE_CHUNK = 64, SNW_LARGEST_CHUNK = 2048 };

// An instance keeps one home, which indexes its flock's arrays, for as long as it lives.
typedef struct snw_member {
    uint32_t generation;
    uint32_t place; // in its flock's order
    int32_t index;  // within its range, if it is drawn
    float priority;
    uint16_t group;
    snw_detail detail;
    uint8_t tier;
    uint8_t waited; // evaluations since its last new pose
    bool is_hidden : 1;
    bool is_hooked : 1;
    bool has_matrices : 1; // its kept matrices are from the last evaluation
} snw_member;

// Poses that wait for the hierarchy to be run on eight at once.
typedef struct snw_batch {
    snw_group *poses[SNW_LANES];
    int32_t indices[SNW_LANES];
    int32_t count;
} snw_batch;

// What one worker needs to pose one flock.
typedef struct snw_workbench {
    snw_op *ops;
    snw_pose *stack;
    snw_batch batches[SNW_DETAIL_LEVELS];
    float *chain_scratch;
    snw_matrix *staging; // eight instances' skinning matrices
    uint8_t *state;      // a copy, to run ahead or to load into
    snw_history *history;
} snw_workbench;

// The instances of one graph.
typedef struct snw_flock {
    snw_arena arena;
    snw_graph *graph;
    int32_t capacity;
    int32_t awake, count, used; // `order` holds the homes that are awake, then those asleep, then those that are free
    uint32_t *order;
    uint32_t *drawn; // homes, by index
    snw_member *members;
    uint8_t *states;
    uint8_t *histories;
    snw_matrix *kept_matrices;
    float *kept_channels;
    snw_vec3 *bind_centres; // where each bind's joint is, in the space of the meshes
    float *bind_radii;
    snw_workbench *benches;
    int32_t first_chunk; // of the job in hand
    int32_t first_probe;
} snw_flock;

// Where a worker left the events of one chunk.
typedef struct snw_chunk_events {
    int32_t worker, first, count;
    int64_t dropped;
} snw_chunk_events;

typedef struct snw_worker {
    snw_event_list events;
    snw_counters counters;
    uint8_t padding[64]; // keeps workers off each other's cache lines
} snw_worker;

struct snw_world {
    snw_arena arena;
    snw_world_desc desc;
    const snw_kernels *kernels;
    snw_flock **flocks;
    snw_range *ranges;
    snw_instance *drawn;
    snw_layout layout;
    bool is_laid_out;
    int32_t flock_count;
    int32_t instance_count;

    snw_worker *workers;
    snw_chunk_events *chunks;
    snw_event *events;
    int32_t event_count;
    int64_t events_dropped;
    snw_counters counters;
    uint32_t evaluations;

    snw_ground_probe *probes;
    snw_instance *probe_owners;
    bool has_probes;
};

// A living instance.
typedef struct snw_found {
    snw_flock *flock;
    snw_member *member;
    uint8_t *state;
    uint32_t home;
} snw_found;

static inline uint8_t *snw_flock_state(const snw_flock *flock, uint32_t home) {
    return flock->states + (size_t)home * (size_t)flock->graph->state_size;
}

// Always inlined, since a compiler may drop a call that only prefetches.
SNW_INLINE void snw_flock_prefetch(const snw_flock *flock, uint32_t home) {
    enum { CACHE_LINE = 64, MOST_PREFETCHED = 8 * CACHE_LINE };
    for (int32_t at = 0, hot = SNW_MIN(flock->graph->hot_size, MOST_PREFETCHED); at < hot; at += CACHE_LINE)
        SNW_PREFETCH(snw_flock_state(flock, home) + at);
}

// NULL if the graph needs none.
static inline snw_history *snw_flock_history(const snw_flock *flock, uint32_t home) {
    return flock->histories ? SNW_AT(snw_history, flock->histories, (size_t)home * (size_t)flock->graph->history_size)
                            : NULL;
}

static inline snw_instance snw_make_handle(const snw_flock *flock, int32_t flock_index, uint32_t home) {
    return (snw_instance){
        ((uint64_t)flock->members[home].generation << SNW_FLOCK_BITS | (uint64_t)flock_index) << SNW_HOME_BITS | home};
}

static inline int32_t snw_handle_flock(snw_instance instance) {
    return (int32_t)(instance.id >> SNW_HOME_BITS & ((1U << SNW_FLOCK_BITS) - 1));
}

static inline bool snw_find(const snw_world *world, snw_instance instance, snw_found *out) {
    uint32_t home = instance.id & ((1U << SNW_HOME_BITS) - 1);
    if (snw_handle_flock(instance) >= world->flock_count)
        return false;
    snw_flock *flock = world->flocks[snw_handle_flock(instance)];
    if (home >= (uint32_t)flock->used || flock->members[home].place >= (uint32_t)flock->count ||
        flock->members[home].generation != instance.id >> (SNW_HOME_BITS + SNW_FLOCK_BITS))
        return false;
    *out = (snw_found){flock, &flock->members[home], snw_flock_state(flock, home), home};
    return true;
}

static inline void snw_layout_changed(snw_world *world) {
    world->is_laid_out = world->has_probes = false;
}

// flock.c

snw_flock *snw_flock_create(const snw_world *world, const snw_graph *graph, int32_t capacity);
void snw_flock_destroy(snw_flock *flock);

// Gives a home the view settings and the history of a new instance.
void snw_flock_reset_view(snw_flock *flock, uint32_t home);
void snw_flock_swap(snw_flock *flock, int32_t a, int32_t b);

// world.c

// The index of a graph's flock, or SNW_NONE.
int32_t snw_find_flock(const snw_world *world, const snw_graph *graph);

// Puts a flock at an index, which may be the next new one. It fails only for memory, and then changes nothing.
bool snw_install_flock(snw_world *world, int32_t index, snw_flock *flock);

// Runs `run` for each chunk of each flock's first `count` places, on the world's workers. Each worker takes its chunks
// in increasing order.
typedef struct snw_job {
    snw_world *world;
    void (*run)(const struct snw_job *job, int32_t worker, int32_t flock, int32_t first, int32_t end);
    bool over_drawn; // else over those that are awake
    int32_t chunk_size, chunk_count;
    snw_references next_chunk;
    const void *data;
} snw_job;

void snw_run_job(snw_job *job);

// posing.c

// Runs an instance's layers into the bench's first pose, and returns how many clips it sampled.
int32_t snw_pose_layers(const snw_world *world, const snw_flock *flock, const snw_workbench *bench,
                        const uint8_t *state, const snw_joint_set *scope);

// Runs the modifiers on that pose, which must be complete.
void snw_pose_modifiers(const snw_world *world, const snw_flock *flock, const snw_workbench *bench, uint32_t home,
                        snw_history *history);

#endif
