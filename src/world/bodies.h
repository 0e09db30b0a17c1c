// The bodies of one pool: those that its graph was written with, and those that code has made.
//
// An instance's bytes hold the hash of a name. Each row also has a pointer to the body of that name, so that a frame
// looks nothing up. Whatever replaces an instance's bytes must call snw_link_body afterwards.
#ifndef SNW_WORLD_BODIES_H
#define SNW_WORLD_BODIES_H

#include "graph/body/body.h"
#include "world/instance_pool.h"

// It is one allocation, and its stride is in the first cache line.
typedef struct snw_body {
    uint64_t key;
    uint64_t digest; // of its measures; never 0
    snw_joint_measures *measures;
    uint32_t gpu_address; // in the GPU's assets
    bool is_from_code;
    _Alignas(16) float floats[];
} snw_body;

typedef struct snw_body_row {
    const snw_body *body;  // or NULL
    uint64_t posed_digest; // of the body in its last frame, or 0
} snw_body_row;

// What one worker needs. Instances with bodies are batched apart from those without.
typedef struct snw_body_scratch {
    snw_batch batches[SNW_POSE_LEVELS];
    snw_support_notes *notes;
    float *registers;
} snw_body_scratch;

typedef struct snw_bodies {
    snw_figure figure;
    snw_body **items; // in order of their keys
    int32_t count;
    int32_t capacity;
    snw_body_row *rows;
    snw_body_scratch *scratch;
    snw_joint_measures *spare_measures;
    bool fits_gpu[SNW_POSE_LEVELS]; // as in a pool
    bool has_unlinked;              // some instance may name a body that is not here
    snw_arena arena;
} snw_bodies;

// Makes the bodies that a new pool's graph was written with. It fails only for memory.
bool snw_make_written_bodies(snw_instance_pool *pool, int32_t worker_count);

// Gives a new pool the bodies that code made for an old one, and links its instances. It fails only for memory.
bool snw_copy_bodies(snw_instance_pool *pool, const snw_instance_pool *old, int32_t worker_count);
void snw_destroy_bodies(snw_instance_pool *pool);

// snw_world_set_proportions, for a name that is known only by its hash.
bool snw_set_keyed_proportions(snw_world *world, const snw_graph *graph, uint64_t key, const snw_proportions_desc *desc,
                               snw_error *error);

// Returns false if the instance names a body that the pool lacks.
bool snw_link_body(const snw_instance_pool *pool, uint32_t index);

// NULL if it has none.
static inline const snw_body *snw_body_of(const snw_instance_pool *pool, uint32_t index) {
    return pool->bodies ? pool->bodies->rows[pool->records[index].row].body : NULL;
}

static inline float snw_body_stride(const snw_body *body) {
    return body->floats[offsetof(snw_body_header, stride) / sizeof(float)];
}

// Each socket's offset from its joint.
static inline const snw_matrix *snw_body_sockets(const snw_instance_pool *pool, const snw_body *body) {
    return (const snw_matrix *)(const void *)(body->floats + pool->bodies->figure.sockets_at);
}

static inline snw_matrix snw_socket_offset(const snw_instance_pool *pool, uint32_t index, int32_t socket) {
    const snw_body *body = snw_body_of(pool, index);
    return body ? snw_body_sockets(pool, body)[socket] : pool->graph->sockets[socket].inverse_bind;
}

// Whether an instance's last frame was of another body, so that neither its matrices nor its kept pose can serve again.
static inline bool snw_has_new_body(const snw_instance_pool *pool, uint32_t index) {
    if (!pool->bodies)
        return false;
    const snw_body_row *row = &pool->bodies->rows[pool->records[index].row];
    return row->posed_digest != (row->body ? row->body->digest : 0);
}

static inline void snw_note_posed_body(const snw_instance_pool *pool, uint32_t index) {
    if (!pool->bodies)
        return;
    snw_body_row *row = &pool->bodies->rows[pool->records[index].row];
    row->posed_digest = row->body ? row->body->digest : 0;
}

// The hips' height depends on the feet, so a body needs its pose as far as those, whatever else is wanted of it.
static inline int32_t snw_groups_with_supports(const snw_instance_pool *pool, int32_t group_count) {
    return pool->bodies ? SNW_MAX(group_count, pool->bodies->figure.plan.group_count) : group_count;
}

// The lanes past the batch's count repeat the first.
static inline snw_body_lanes snw_bodies_of_batch(const snw_instance_pool *pool, const snw_batch *batch) {
    snw_body_lanes lanes;
    for (int32_t lane = 0; lane < SNW_LANES; lane++)
        lanes.floats[lane] = snw_body_of(pool, batch->indices[lane < batch->count ? lane : 0])->floats;
    return lanes;
}

#endif
