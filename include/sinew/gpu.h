/// Posing on the GPU. The world writes a short program for each visible instance in place of its matrices, and the
/// compute shader `poses.comp` runs those to fill the same joint buffer. sinew itself calls no graphics API.
///
/// Each frame: update, upload the assets if their version is new, write the programs, run each dispatch, and draw.
#ifndef SINEW_GPU_H
#define SINEW_GPU_H

#include "sinew/crowd.h"

#ifdef __cplusplus
extern "C" {
#endif

/// What the driver allows. The defaults are what every OpenGL 4.5 and Vulkan driver does.
typedef struct snw_gpu_limits {
    uint32_t size;
    uint32_t max_groups;       ///< In one dispatch, along X. By default 65,535.
    uint64_t max_buffer_bytes; ///< That one storage binding can reach. By default 128 MiB; at most 2 GiB are used.
} snw_gpu_limits;

/// All that the shader needs of a world's clips, skeletons and proportions.
typedef struct snw_gpu_assets {
    const void *bytes;
    size_t size;
    uint64_t version; ///< A hash of the bytes, so it holds between worlds too. It is never 0.
    /// The same for the first `clip_size` bytes. Only proportions come after those.
    uint64_t clip_version;
    size_t clip_size;
    /// No frame's programs are larger, even with each graph at its capacity and all of it posed on the CPU.
    uint64_t most_program_bytes;
} snw_gpu_assets;

/// Brings the assets up to date. It does nothing unless a graph, a capacity, a library, proportions or the limits have
/// changed, and only then allocates. The result is the world's, and lasts until the next call. `limits` may be NULL.
/// Assets, or one instance's matrices, that are too large for one binding give SNW_ERROR_LIMIT.
SNW_API const snw_gpu_assets *snw_world_gpu_assets(snw_world *world, const snw_gpu_limits *limits, snw_error *error);

/// The part of a buffer to bind, in bytes. It is never empty, so give even an unused buffer 16 bytes. Its
/// offset is a multiple of 256, and is 0 for any buffer within `max_buffer_bytes`, which can be bound whole instead.
typedef struct snw_gpu_window {
    uint64_t offset;
    uint64_t size;
} snw_gpu_window;

/// One run of the shader. The dispatches of a frame write different bytes, and need no barriers between them.
typedef struct snw_gpu_dispatch {
    snw_gpu_window programs;
    snw_gpu_window joints;
    snw_gpu_window channels;
    uint32_t uniforms[4]; ///< The shader's `dispatch`.
    uint32_t group_count; ///< Along X.
} snw_gpu_dispatch;

typedef struct snw_gpu_frame {
    const snw_gpu_dispatch *dispatches;
    int32_t dispatch_count;
    int32_t posed_on_cpu; ///< Instances whose matrices are among the programs, for the shader to copy.
    uint64_t size;        ///< Of the programs, in bytes.
} snw_gpu_frame;

typedef struct snw_programs_desc {
    uint32_t size;
    void *programs;  ///< Aligned to 16 bytes. It is never read, so it may be mapped GPU memory.
    size_t capacity; ///< In bytes.
    float ahead;     ///< As in snw_frame_desc.
    /// The GPU's joint and channel buffers are as the last frame's dispatches left them. An instance that is not due
    /// for a new pose is then left as it is. Without this, the `interval` of its detail is ignored.
    bool keeps_joints;
    int32_t *last_places; ///< As in snw_frame_desc.
    size_t last_place_capacity;
} snw_programs_desc;

/// Takes the place of snw_world_evaluate, and allocates nothing. The assets must be up to date. An instance that needs
/// modifiers, a hook, a custom blend or an inertial fade is posed here, and the shader puts its matrices in place.
///
/// `frame` gets what to dispatch, which is the world's until the next call of either function. If the programs do not
/// fit, it returns SNW_ERROR_FULL, and `frame` has no dispatches and the size that they need: make room and call again.
SNW_API snw_status snw_world_write_programs(snw_world *world, const snw_programs_desc *desc,
                                            const snw_gpu_frame **frame, snw_error *error);

#ifdef __cplusplus
}
#endif
#endif
