// Where one chunk of an evaluation goes: the caller's buffers, and what the world remembers for the next.
//
// An instance that has no new pose gets its last matrices again. They are in place already, or are copied from the
// caller's last buffer. For a caller that keeps none, the world keeps each local pose and replays the hierarchy on it:
// that pose is a fraction of the matrices' size, and memory is slower than the hierarchy. The smaller outputs are
// always the world's to remember.
#ifndef SNW_WORLD_OUTPUTS_H
#define SNW_WORLD_OUTPUTS_H

#include "world/world.h"

typedef struct snw_frame {
    snw_frame_desc out;
    bool streams;
    bool is_direct; // the kernels can write skinning matrices straight into the caller's buffer

    // In a frame of programs for the GPU, `out` has no buffers. An instance's matrices and then its channels go among
    // these words, at the place that its draw index has, modulo SNW_LARGEST_CHUNK.
    uint32_t *programs;
    const uint32_t *program_places;
} snw_frame;

typedef struct snw_outputs {
    const snw_frame *frame;
    const snw_kernels *kernels;
    const snw_instance_pool *pool;
    const snw_range *range;
    uint64_t first_socket; // of the range
    bool is_replay;        // of kept poses, which gives only skinning matrices and bounds
} snw_outputs;

static inline snw_outputs snw_make_outputs(const snw_world *world, const snw_instance_pool *pool,
                                           const snw_frame *frame, bool is_replay) {
    return (snw_outputs){.frame = frame,
                         .kernels = world->kernels,
                         .pool = pool,
                         .range = &world->ranges[pool->range],
                         .first_socket = world->first_sockets[pool->range],
                         .is_replay = is_replay};
}

// What the hierarchy has made of a new pose.
typedef struct snw_posed {
    const snw_matrix *matrices; // which are in place already if the frame is direct
    const snw_matrix *sockets;  // or NULL
    const snw_box *bounds;      // or NULL
    int level;
} snw_posed;

static inline bool snw_needs_sockets(const snw_outputs *outputs) {
    if (outputs->is_replay)
        return false;
    return outputs->pool->graph->info.socket_count > 0 && (outputs->frame->out.sockets || outputs->pool->last_frames);
}

// Where an instance's matrices go, in a frame that has somewhere for them.
static inline snw_matrix *snw_matrices_in_buffer(const snw_outputs *outputs, uint32_t index) {
    const snw_frame *frame = outputs->frame;
    int32_t draw_index = outputs->pool->records[index].draw_index;
    if (frame->programs)
        return (snw_matrix *)(void *)(frame->programs + frame->program_places[draw_index % SNW_LARGEST_CHUNK]);
    return frame->out.joints + snw_first_matrix(outputs->range, draw_index);
}

// Tells the caller where the instance was, and notes where it is. The pool must remember frames.
void snw_move_on(const snw_outputs *outputs, uint32_t index);

void snw_deliver_channels(const snw_outputs *outputs, uint32_t index, const float *channels);
void snw_deliver_pose(const snw_outputs *outputs, uint32_t index, const snw_posed *posed);

typedef enum snw_still_needed { SNW_NEEDS_NOTHING, SNW_NEEDS_REPLAY, SNW_NEEDS_POSE } snw_still_needed;

// Gives an instance what it can of all that it had in the last evaluation.
snw_still_needed snw_deliver_again(const snw_outputs *outputs, uint32_t index);

// What a frame of programs shares with one of matrices: evaluate.c.

void snw_begin_evaluation(snw_world *world, const snw_frame_desc *out, bool is_on_gpu);
void snw_end_evaluation(snw_world *world);

// Afterwards every instance needs a new pose.
void snw_forget_last_frames(const snw_world *world);

// For a job over so many instances.
int32_t snw_choose_chunk_size(const snw_world *world, int32_t instance_count);

// For some instances of one chunk: batches.c. The first gives each a new pose, and the second runs the hierarchy again
// on its kept one.
void snw_pose_listed(const snw_world *world, const snw_instance_pool *pool, int32_t worker, const snw_frame *frame,
                     const uint32_t *indices, int32_t count);
void snw_replay_listed(const snw_world *world, const snw_instance_pool *pool, int32_t worker, const snw_frame *frame,
                       const uint32_t *indices, int32_t count);

#endif
