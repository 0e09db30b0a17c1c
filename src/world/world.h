// A world is a list of instance pools, one for each graph, and what a frame of them shares.
#ifndef SNW_WORLD_WORLD_H
#define SNW_WORLD_WORLD_H

#include "core/error.h"
#include "graph/update/update.h"
#include "sinew/attach.h"
#include "world/bodies.h"
#include "world/closings.h"
#include "world/follows.h"
#include "world/library.h"

// Instances that workers take at a time.
enum { SNW_UPDATE_CHUNK = 512, SNW_EVALUATE_CHUNK = SNW_DRAW_BLOCK };

// A table that is at most half full keeps searches short.
enum { SNW_GRAPH_TABLE_SIZE = 2 * SNW_MAX_GRAPHS };

// What a worker did with one chunk of an update.
typedef struct snw_updated_chunk {
    snw_instance_pool *pool;
    int32_t next_place; // the first that it did not update
    int32_t end_place;
    const snw_event *events;
    const snw_event_detail **details;
    int32_t event_count;
    int64_t dropped;
} snw_updated_chunk;

typedef struct snw_worker {
    int32_t event_count;
    snw_counters counters;
    uint8_t padding[SNW_CACHE_LINE]; // keeps workers off each other's cache lines
} snw_worker;

// The room for an update's events. update.c explains it.
typedef struct snw_event_room {
    int32_t total;        // that are kept
    int32_t per_instance; // that one instance can fire
    int32_t per_worker;   // after which a worker leaves the rest of its instances; 0 with no other workers
} snw_event_room;

struct snw_world {
    snw_world_desc desc;
    const snw_kernels *kernels;
    int32_t instance_count;
    int32_t pool_count;
    snw_instance_pool *pools[SNW_MAX_GRAPHS]; // in the order registered
    snw_instance_pool *pools_by_tag[SNW_MAX_GRAPHS];
    snw_instance_pool *pools_by_graph[SNW_GRAPH_TABLE_SIZE];
    // No handle of a graph that has left has a generation above this, so a new pool can take its tag.
    uint64_t generation_base;
    snw_clip_table clips;
    snw_library *libraries; // a list
    snw_shot_list library_clips;

    snw_layout layout;
    snw_range ranges[SNW_MAX_GRAPHS];
    uint64_t first_sockets[SNW_MAX_GRAPHS];
    snw_instance *drawn;
    bool is_laid_out;

    snw_worker *workers;
    snw_updated_chunk *chunks;
    snw_counters counters;
    uint32_t evaluations;

    snw_event_room event_room;
    snw_event *event_memory; // for the world's list, and then each worker's; the same for their details follows
    size_t event_capacity;
    // The last update's events, and their names, last until the next, whatever is registered in between.
    snw_event *events; // `event_memory`, unless that has been replaced
    const snw_event_detail **details;
    int32_t event_count;
    int64_t events_dropped;
    snw_library *departed_libraries;
    snw_graph *departed[SNW_MAX_GRAPHS];
    int32_t departed_count;
    snw_closings closings;
    snw_follows follows;

    snw_ground_probe *probes;
    snw_instance *probe_owners;
    size_t probe_capacity;
    bool has_probes;        // that match the layout, and have been made since the last update
    bool are_probes_used;   // by an evaluation
    bool draws_ahead;       // the last evaluation did
    bool poses_out_of_turn; // some evaluation could not be foreseen when the probes were made, so none are left out

    struct snw_recorder *recorder; // or NULL

    struct snw_gpu *gpu; // or NULL
    bool has_gpu_clips;  // its assets have the clips and the graphs as they are now
    bool has_gpu_bodies; // and the proportions
    bool was_on_gpu;     // the last evaluation wrote programs

    snw_arena arena;
};

// A living instance.
typedef struct snw_found {
    snw_instance_pool *pool;
    snw_instance_record *record;
    snw_animator animator;
    uint32_t index;
} snw_found;

static inline bool snw_find(const snw_world *world, snw_instance instance, snw_found *out) {
    uint32_t index = (uint32_t)instance.id & ((1U << SNW_INDEX_BITS) - 1);
    uint32_t tag = (uint32_t)(instance.id >> SNW_INDEX_BITS) & ((1U << SNW_TAG_BITS) - 1);
    uint64_t generation = instance.id >> (SNW_INDEX_BITS + SNW_TAG_BITS);
    snw_instance_pool *pool = world->pools_by_tag[tag];
    if (!pool || !snw_is_alive(pool, index) || pool->records[index].generation != generation)
        return false;
    *out = (snw_found){.pool = pool,
                       .record = &pool->records[index],
                       .animator = snw_pool_animator(pool, snw_instance_bytes(pool, index)),
                       .index = index};
    return true;
}

static inline snw_status snw_set_stale_error(snw_error *error) {
    return snw_set_error(error, SNW_ERROR_STALE, "%s", snw_status_text(SNW_ERROR_STALE));
}

static inline void snw_layout_changed(snw_world *world) {
    world->is_laid_out = false;
    world->has_probes = false;
}

// Graphs: graphs.c.

// NULL if the graph is not registered.
snw_instance_pool *snw_find_pool(const snw_world *world, const snw_graph *graph);

// Puts a pool in the place of `old`, which it destroys, or at the end for NULL. It fails only for memory, and then
// changes nothing. It leaves room for so many more closings.
bool snw_install_pool(snw_world *world, snw_instance_pool *pool, snw_instance_pool *old, int32_t new_closings);

// Makes room for so many more clips, and for all that the pools need now. It fails only for memory.
bool snw_grow_shared_memory(snw_world *world, int32_t new_clips);

// Brings the tables of pools up to date with the list.
void snw_index_pools(snw_world *world);

// The lowest that no pool in the table has. There must be one.
uint32_t snw_free_tag(const snw_world *world);

// The room for events: update.c.

snw_event_room snw_choose_event_room(const snw_world_desc *desc, snw_instance_pool *const *pools, int32_t count);

// In events, for the world's list and the workers'.
size_t snw_event_memory_size(const snw_world_desc *desc, snw_event_room room);

// NULL if memory runs out.
snw_event *snw_allocate_event_memory(const snw_world_desc *desc, size_t size);

// Takes over new memory of that size, in place of the old.
void snw_replace_event_memory(snw_world *world, snw_event *memory, size_t size);

// Empties the list of events, and lets go of what it kept alive.
void snw_clear_events(snw_world *world);

// Work on chunks of instances: jobs.c.

typedef struct snw_chunk {
    snw_instance_pool *pool;
    int32_t number; // within the job
    int32_t first;  // a place, or a draw index
    int32_t end;
} snw_chunk;

typedef struct snw_job {
    snw_world *world;
    void (*run)(const struct snw_job *job, int32_t worker, const snw_chunk *chunk);
    const void *data;
    bool is_over_drawn; // else over those that are awake
    int32_t chunk_size;
    int32_t chunk_count; // which snw_run_job fills in
    snw_references next_chunk;
} snw_job;

static inline bool snw_has_other_workers(const snw_world_desc *desc) {
    return desc->parallel && desc->worker_count > 1;
}

// Runs each chunk of each pool on one of the world's workers.
void snw_run_job(snw_job *job);

// Runs a task on as many of the world's workers as there are chunks for. It takes its own chunks.
void snw_run_workers(const snw_world *world, snw_task_fn *task, void *context, int32_t chunk_count);

static inline int32_t snw_take_chunk(snw_references *next_chunk) {
    return (int32_t)snw_references_add(next_chunk, 1) - 1;
}

// Posing instances: posing.c.

// One worker, and the pool whose instances it poses.
typedef struct snw_poser {
    const snw_world *world;
    const snw_instance_pool *pool;
    snw_worker_scratch *scratch;
    snw_body_scratch *body_scratch; // NULL if the pool has no bodies
    bool is_query;                  // it works on copies of the instances' history, and keeps no inertial offsets
    int64_t ahead;                  // ticks since the last update
} snw_poser;

// It sets the worker's scratch up, so a worker can use only one at a time.
snw_poser snw_make_poser(const snw_world *world, const snw_instance_pool *pool, int32_t worker, bool is_query);

// Sets the scratch's emitter and program up for an instance's layers.
void snw_begin_layers(const snw_poser *poser, uint32_t index, int level, const snw_joint_set *joints);

// Runs an instance's layers into the next lane of a batch, and returns that pose, which lasts until the next call.
// `joints` are those of `level`, or the first groups of those.
snw_pose *snw_pose_layers(const snw_poser *poser, uint32_t index, int level, const snw_joint_set *joints,
                          snw_batch *batch);

// Gathers the first groups of a batch's poses into the scratch's `locals`, and writes all of those groups back.
void snw_gather_poses(const snw_poser *poser, const snw_batch *batch, const snw_joint_set *joints, int32_t group_count);
void snw_scatter_groups(const snw_poser *poser, const snw_batch *batch, int32_t group_count);

// Gives one pose the instance's proportions, if it has any. It must have all the parts of those groups.
void snw_fit_pose(const snw_poser *poser, uint32_t index, snw_pose *pose, int32_t group_count);

// Gathers a batch, gives it its proportions, and sets up a run of modifiers on it, to which the instances are yet to be
// added. Either all of a batch have bodies, or none.
void snw_gather_batch(const snw_poser *poser, const snw_batch *batch, const snw_joint_set *joints, int32_t group_count,
                      snw_modifier_run *run);

// What an instance's modifiers work from. A graph that keeps its placement passes that on to the history.
snw_modified snw_prepare_modified(const snw_poser *poser, uint32_t index, snw_history *history);

// Runs the modifiers on a batch that has been gathered.
void snw_modify_batch(const snw_poser *poser, const snw_batch *batch, snw_modifier_run *run);

// Writes what they changed back to the batch's own poses.
void snw_scatter_batch(const snw_poser *poser, const snw_batch *batch);

// All three of those, for poses that have the modifiers' groups of a level.
void snw_modify_in_place(const snw_poser *poser, const snw_batch *batch, int level);

// Runs them on one pose, which must have all the parts of the modifiers' groups. Eyes move only if it `is_whole`.
void snw_modify_pose(const snw_poser *poser, uint32_t index, snw_pose *pose, bool is_whole);

static inline bool snw_has_moving_eyes(const snw_instance_pool *pool, uint32_t index) {
    if (!pool->graph->has_eyes)
        return false;
    const snw_animator animator = {.graph = pool->graph, .bytes = snw_instance_bytes(pool, index)};
    return snw_moves_eyes(pool->graph, snw_params(&animator));
}

// Whether evaluate gives an instance a whole pose, outside any batch. At a lower detail, eyes are too small to see.
static inline bool snw_is_posed_alone(const snw_instance_pool *pool, uint32_t index) {
    const snw_instance_record *record = &pool->records[index];
    if (record->is_hooked)
        return true;
    return snw_has_moving_eyes(pool, index) && record->detail.joint_level == 0 && !record->detail.skip_modifiers;
}

// Whether a drawn instance's turn for a new pose has come.
static inline bool snw_is_due(const snw_world *world, const snw_instance_pool *pool, uint32_t index) {
    const snw_instance_record *record = &pool->records[index];
    uint8_t interval = record->detail.interval;
    if (interval <= 1 || !record->has_matrices || record->waited + 1 >= interval || snw_has_new_body(pool, index))
        return true;
    // Instances with one interval take turns by their index, so that each frame poses about as many.
    return (world->evaluations + index) % interval == 0;
}

static inline uint64_t snw_first_matrix(const snw_range *range, int32_t draw_index) {
    return range->first_matrix + (uint64_t)draw_index * (uint64_t)range->matrix_stride;
}

// Levels of detail: detail.c.

snw_status snw_check_detail(const snw_world *world, const char *call, snw_detail detail);
void snw_change_detail(snw_instance_pool *pool, uint32_t index, snw_detail detail);

// An instance's ground probes, or NULL if it has none that are valid.
snw_ground_probe *snw_answered_probes(const snw_world *world, const snw_instance_pool *pool, uint32_t index);

// Does the work of snw_pose_layers from the pose that an instance's probes were made with, or returns NULL: probes.c.
snw_pose *snw_reuse_probed_pose(const snw_poser *poser, uint32_t index, int level, snw_batch *batch);

// Where a drawn instance's ground probes lie in the world's.
static inline size_t snw_first_probe(const snw_instance_pool *pool, int32_t draw_index) {
    return (size_t)pool->first_probe + (size_t)draw_index * (size_t)pool->graph->probe_count;
}

#endif
