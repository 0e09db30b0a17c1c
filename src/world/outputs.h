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
} snw_frame;

typedef struct snw_outputs {
    const snw_frame *frame;
    const snw_kernels *kernels;
    const snw_instance_pool *pool;
    const snw_range *range;
    uint64_t first_socket; // of the range
    bool is_replay;        // of kept poses, which gives only skinning matrices and bounds
} snw_outputs;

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

void snw_deliver_channels(const snw_outputs *outputs, uint32_t index, const float *channels);
void snw_deliver_pose(const snw_outputs *outputs, uint32_t index, const snw_posed *posed);

typedef enum snw_still_needed { SNW_NEEDS_NOTHING, SNW_NEEDS_REPLAY, SNW_NEEDS_POSE } snw_still_needed;

// Gives an instance what it can of all that it had in the last evaluation.
snw_still_needed snw_deliver_again(const snw_outputs *outputs, uint32_t index);

#endif
