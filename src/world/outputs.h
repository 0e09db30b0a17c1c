// Where one chunk of an evaluation goes: the caller's buffers, and what the world remembers for the next.
//
// An instance that has no new pose gets its last matrices again. They lie in the caller's last buffer or, for a caller
// that keeps none, in the world's own copy; all that follows is the same for both. Its smaller outputs are always the
// world's to remember.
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
} snw_outputs;

// What the hierarchy has made of a new pose.
typedef struct snw_posed {
    const snw_matrix *matrices; // which are in place already if the frame is direct
    const snw_matrix *sockets;  // or NULL
    const snw_box *bounds;      // or NULL
} snw_posed;

static inline bool snw_needs_sockets(const snw_outputs *outputs) {
    return outputs->pool->graph->info.socket_count > 0 && (outputs->frame->out.sockets || outputs->pool->last_frames);
}

void snw_deliver_channels(const snw_outputs *outputs, uint32_t index, const float *channels);
void snw_deliver_pose(const snw_outputs *outputs, uint32_t index, const snw_posed *posed);

// Gives an instance all that it had in the last evaluation. Returns false if its matrices are not to be had.
bool snw_deliver_again(const snw_outputs *outputs, uint32_t index);

#endif
