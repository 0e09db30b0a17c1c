// The exact kernels, over whichever vector layer has been defined. Each set_*.c file includes this and loops_skin.h.
// The order of the operations is part of the result: changing it changes the golden hash.

#include "kernels/loops_common.h"

#include "kernels/loops_blend.h"

#include "kernels/loops_add.h"
#include "kernels/loops_bounds.h"
#include "kernels/loops_copy.h"
#include "kernels/loops_stream.h"

#include "kernels/loops_chain.h"
#include "kernels/loops_sample.h"

#include "kernels/loops_body.h"
#include "kernels/loops_expanded.h"
#include "kernels/loops_search.h"

#define SNW_KERNEL_TABLE(which, set_name)                                                                         \
    {                                                                                                             \
        .set = (which), .name = (set_name), .sample = sample_groups, .blend = blend_poses, .lerp = lerp_poses,    \
        .add = add_poses, .subtract = subtract_poses, .measure_offset = measure_pose_offset,                      \
        .add_offset = add_pose_offset, .chain_one = chain_one_pose, .bind_one = bind_one_pose,                    \
        .bound_one = bound_one_pose, .gather = gather_poses, .chain_eight = chain_eight_poses,                    \
        .stream = stream_matrices, .fence = fence_streams, .skin = skin_vertices,                                 \
        .sample_channels = sample_channel_blocks, .fit = fit_eight_poses, .scatter = scatter_poses,               \
        .chain_bodies = chain_eight_bodies, .copy = copy_groups, .widen = widen_groups, .search = search_nearest, \
        .expand = expand_segment, .sample_expanded = sample_expanded_groups                                       \
    }
