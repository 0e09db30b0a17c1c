// The instances of one graph, and all the memory that updating and posing them needs. Three numbers lead to an
// instance:
//
//   index   in its handle, and of its record. It is the same for as long as the instance lives.
//   place   in the pool's order: | awake | asleep | free |. Spawning, killing and sleeping each swap two places.
//   row     of the arrays that take the memory: its bytes, its history and its last frame.
//
// Rows are apart from indices so that a pool can shrink while an instance with a high index is alive.
#ifndef SNW_WORLD_INSTANCE_POOL_H
#define SNW_WORLD_INSTANCE_POOL_H

#include "graph/instance.h"
#include "graph/modifiers/modifier.h"
#include "graph/update/emit.h"
#include "sinew/crowd.h"
#include "world/clip_table.h"

// A handle is a generation, its pool's tag and an index, from its top bit down.
enum { SNW_INDEX_BITS = 24, SNW_TAG_BITS = 10, SNW_GENERATION_BITS = 30 };

// Generations run from 1 to this, and then round again. None is 0, so no handle is.
#define SNW_LAST_GENERATION ((UINT32_C(1) << SNW_GENERATION_BITS) - 1)

enum { SNW_NO_TIER = UINT8_MAX, SNW_LONG_OVERDUE = UINT8_MAX };

typedef struct snw_instance_record {
    uint32_t generation;
    uint32_t place;
    uint32_t row;
    int32_t draw_index; // within its range of the joint buffer, or SNW_NONE
    int32_t closings;   // its list among the world's, as 1 more than the index of the first, or 0
    float priority;
    uint16_t group;
    snw_detail detail;
    uint8_t tier;
    uint8_t waited; // evaluations since its last new pose
    bool is_hidden : 1;
    bool is_hooked : 1;
    bool is_recorded : 1;  // so the calls that come in every frame need not look it up
    bool has_matrices : 1; // it was drawn in the last evaluation, and its snw_last_frame tells of that
    bool has_face : 1;     // some channel is held
    bool is_kept_far : 1;  // its kept pose is among the pool's far ones
    bool has_new_tier : 1; // only while a budget is being shared out
} snw_instance_record;

// What the last evaluation gave an instance, but for its matrices. Those are in the caller's buffer, or else are made
// again from its kept pose. Its sockets follow this, and then its channels.
typedef struct snw_last_frame {
    uint64_t first_matrix; // in the caller's buffer
    snw_box bounds;
    uint8_t unchanged; // evaluations before it in which its matrices and their place were the same
    uint8_t level;     // that it was posed at
    bool was_alone;
    bool has_bounds;
    snw_matrix sockets[];
} snw_last_frame;

static inline bool snw_remembers_frames(const snw_world_desc *desc) {
    return desc->keep_matrices || desc->caller_keeps_matrices;
}

// Poses that wait for the modifiers and the hierarchy to be run on eight at once.
typedef struct snw_batch {
    snw_group *poses[SNW_LANES];
    uint32_t indices[SNW_LANES];
    int32_t count;
} snw_batch;

// What one worker needs to pose one pool's instances.
typedef struct snw_worker_scratch {
    snw_program program;
    snw_emitter emitter;
    snw_joint_set whole; // for an instance at SNW_WHOLE_LEVEL, with `growing` as its own
    uint8_t *growing;
    snw_batch batches[SNW_POSE_LEVELS];
    snw_group *locals;   // a batch, gathered
    float *registers;    // for its hierarchy
    snw_matrix *staging; // eight instances' skinning matrices, and after them their sockets
    uint32_t *listed;    // these three have room for the indices of a chunk
    uint32_t *replayed;  // NULL unless the pool keeps poses, as is the next
    uint32_t *fresh;
    uint8_t *spare_bytes;     // of an instance, to run ahead or to load into
    uint8_t *spare_histories; // eight, for poses that must not move the instances' own on
} snw_worker_scratch;

// The pose that was last asked for, and all that it came from. queries.c explains it.
typedef struct snw_last_query {
    snw_pose pose;
    int32_t group_count; // that are posed; 0 for none
    uint8_t *bytes;
    uint8_t *history;
    snw_ground_probe *probes;
    bool has_probes;
} snw_last_query;

// The layers' pose of an instance, made for its probes and kept for the evaluation that follows. probes.c explains it.
typedef struct snw_probed_pose {
    snw_pose pose;
    uint8_t *bytes; // of the instance that it came from
    int32_t sample_count;
    int level;
    bool is_valid;
} snw_probed_pose;

// What snw_set_channel has said.
typedef struct snw_held_channel {
    float value;
    float amount;
} snw_held_channel;

typedef struct snw_channel_name {
    uint64_t hash;
    int32_t channel;
} snw_channel_name;

enum { SNW_FAR_LEVEL = SNW_DETAIL_LEVELS - 1 };

// Each run of this many draw indices is one worker's at a time, and has a shelf of inertial offsets to itself.
enum { SNW_DRAW_BLOCK = 64 };

// The most instances that a worker takes at a time.
enum { SNW_LARGEST_CHUNK = 2048 };

typedef struct snw_instance_pool {
    snw_graph *graph;
    const snw_coverage *coverage; // the graph's
    snw_repertoire repertoire;
    struct snw_added_set *added_sets; // a list
    struct snw_bodies *bodies;        // or NULL
    bool may_need_whole_level;        // it has slots or added sets
    uint32_t tag;
    uint64_t generation_base; // an index that is new starts above this
    int32_t range;            // its position among the world's pools

    int32_t capacity;       // in rows
    int32_t index_capacity; // which is more if the pool has shrunk
    int32_t awake;          // these three are where the parts of `order` end
    int32_t alive;
    int32_t used;
    uint32_t *order; // indices, by place
    snw_instance_record *records;
    uint32_t *free_rows;  // a stack of `capacity - alive`
    int32_t rows_touched; // the rows from here on have never been used, and lie in order at the bottom of that stack
    uint32_t *drawn;      // indices, by draw index
    uint8_t *state_keys;  // by index, to pose those in one state together; NULL if the first layer has only one

    uint8_t *bytes;
    void **users;
    snw_held_channel *faces;         // or NULL; each row has one for each channel
    snw_channel_name *channel_names; // in order of their hashes
    int32_t channel_name_count;
    uint8_t *histories;    // or NULL
    snw_group *kept_poses; // or NULL
    snw_group *far_poses;  // kept at the lowest detail, which is quicker to read when they lie close together
    int32_t far_groups;    // in each of those
    uint8_t *last_frames;  // or NULL
    size_t last_frame_size;

    snw_offset *kept_offsets;
    snw_offset_label *offset_labels; // by their index in a program
    int32_t shelf_count;             // the blocks past these have none
    int32_t offsets_per_shelf;
    snw_last_query *last_query;
    snw_probed_pose *probed; // by draw index
    int32_t probed_count;

    snw_clip_id *clip_ids;                       // of the graph's clips, in the world's table
    int32_t *clip_indices;                       // the same without their generations, for the emitter
    const snw_expanded_segment **expanded_clips; // each may be NULL
    snw_worker_scratch *scratch;

    uint32_t gpu_rig;               // its address in the GPU's assets
    bool fits_gpu[SNW_POSE_LEVELS]; // no chain of its joints is too long for the shader
    snw_range gpu_range;            // in the last frame of programs

    int32_t first_chunk; // of the job in hand
    int32_t first_probe;
    bool has_events; // among those of the last update
    snw_arena arena;
} snw_instance_pool;

// NULL if memory runs out. `index_capacity` is at least `capacity`.
snw_instance_pool *snw_instance_pool_create(const snw_world_desc *world, const snw_shot_list *library_clips,
                                            const snw_graph *graph, int32_t capacity, int32_t index_capacity);
void snw_instance_pool_destroy(snw_instance_pool *pool);

// Call it when a clip or a set has gone whose key may come back with another meaning.
void snw_forget_cached_poses(snw_instance_pool *pool);

// Faces: faces.c. A failure of the first shows in the pool's arena.
void snw_make_faces(snw_instance_pool *pool);
void snw_apply_face(const snw_instance_pool *pool, uint32_t index, float *channels);
// To a pool that has the other's records.
void snw_copy_face(snw_instance_pool *pool, const snw_instance_pool *old, uint32_t index);

// Starts an instance, awake, and returns its index. There must be room.
uint32_t snw_add_instance(snw_instance_pool *pool);

// It must be asleep.
void snw_remove_instance(snw_instance_pool *pool, uint32_t index);

// Gives a new pool the handles and settings of an old one, whose instances must fit. Each gets a row, for the caller to
// fill in.
void snw_adopt_records(snw_instance_pool *pool, const snw_instance_pool *old);

// Gives an instance the view settings and the history of a new one.
void snw_reset_view(snw_instance_pool *pool, uint32_t index);
void snw_swap_places(snw_instance_pool *pool, int32_t a, int32_t b);

// The generation of an index that has had no instance yet.
static inline uint32_t snw_unused_generation(const snw_instance_pool *pool) {
    return (uint32_t)(pool->generation_base % SNW_LAST_GENERATION);
}

static inline bool snw_is_alive(const snw_instance_pool *pool, uint32_t index) {
    return index < (uint32_t)pool->used && pool->records[index].place < (uint32_t)pool->alive;
}

static inline bool snw_is_awake(const snw_instance_pool *pool, uint32_t index) {
    return pool->records[index].place < (uint32_t)pool->awake;
}

static inline snw_instance snw_make_handle(const snw_instance_pool *pool, uint32_t index) {
    uint64_t generation = pool->records[index].generation;
    return (snw_instance){generation << (SNW_TAG_BITS + SNW_INDEX_BITS) | (uint64_t)pool->tag << SNW_INDEX_BITS |
                          index};
}

static inline uint8_t *snw_instance_bytes(const snw_instance_pool *pool, uint32_t index) {
    return pool->bytes + (size_t)pool->records[index].row * (size_t)pool->graph->instance_size;
}

static inline snw_animator snw_pool_animator(const snw_instance_pool *pool, uint8_t *bytes) {
    snw_animator animator = {.graph = pool->graph, .bytes = bytes, .repertoire = &pool->repertoire};
    animator.set = snw_current_set(&animator)->set;
    return animator;
}

// The level at which to pose an instance that has this detail.
static inline int snw_pose_level(const snw_instance_pool *pool, uint32_t index, int detail) {
    if (!pool->may_need_whole_level)
        return detail;
    snw_animator animator = snw_pool_animator(pool, snw_instance_bytes(pool, index));
    return snw_needs_whole_level(&animator) ? SNW_WHOLE_LEVEL : detail;
}

static inline void **snw_user_of(const snw_instance_pool *pool, uint32_t index) {
    return &pool->users[pool->records[index].row];
}

// The skeleton must have channels.
static inline snw_held_channel *snw_face_of(const snw_instance_pool *pool, uint32_t index) {
    return pool->faces + (size_t)pool->records[index].row * (size_t)pool->graph->skeleton->data.channel_count;
}

// NULL if the graph needs none.
static inline snw_history *snw_instance_history(const snw_instance_pool *pool, uint32_t index) {
    if (!pool->histories)
        return NULL;
    return SNW_AT(snw_history, pool->histories, (size_t)pool->records[index].row * (size_t)pool->graph->history_size);
}

static inline void snw_forget_history(const snw_instance_pool *pool, uint32_t index) {
    if (pool->histories)
        snw_history_reset(pool->graph, snw_instance_history(pool, index));
}

static inline size_t snw_kept_groups(const snw_instance_pool *pool, uint32_t index) {
    return (size_t)(pool->records[index].is_kept_far ? pool->far_groups : pool->graph->skeleton->group_count);
}

// The pool must keep poses.
static inline snw_group *snw_kept_pose(const snw_instance_pool *pool, uint32_t index) {
    const snw_instance_record *record = &pool->records[index];
    return (record->is_kept_far ? pool->far_poses : pool->kept_poses) + record->row * snw_kept_groups(pool, index);
}

// The pool must remember frames.
static inline snw_last_frame *snw_last_frame_of(const snw_instance_pool *pool, uint32_t index) {
    return SNW_AT(snw_last_frame, pool->last_frames, (size_t)pool->records[index].row * pool->last_frame_size);
}

static inline float *snw_last_channels(const snw_instance_pool *pool, snw_last_frame *last) {
    return (float *)(last->sockets + pool->graph->info.socket_count);
}

// These are always inlined, since a compiler may drop a call that only prefetches.

SNW_INLINE void snw_prefetch_bytes(const void *bytes, int32_t size) {
    enum { MOST_PREFETCHED = 8 * SNW_CACHE_LINE };
    size = SNW_MIN(size, MOST_PREFETCHED);
    for (int32_t at = 0; at < size; at += SNW_CACHE_LINE)
        SNW_PREFETCH((const uint8_t *)bytes + at);
}

SNW_INLINE void snw_prefetch_instance(const snw_instance_pool *pool, uint32_t index) {
    snw_prefetch_bytes(snw_instance_bytes(pool, index), pool->graph->steady_size);
}

SNW_INLINE void snw_prefetch_history(const snw_instance_pool *pool, uint32_t index) {
    snw_prefetch_bytes(snw_instance_history(pool, index), pool->graph->history_size);
}

#endif
