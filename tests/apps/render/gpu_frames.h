// Posing a world on the GPU, and comparing that with the CPU.
#ifndef TESTS_APPS_RENDER_GPU_FRAMES_H
#define TESTS_APPS_RENDER_GPU_FRAMES_H

#include "pose_device.h"
#include "world/worlds.h"

#include <math.h>

#define TOLERANCE 1e-4 // metres, on a rig of 1.8 m; and of a channel

typedef struct posed_frame {
    snw_matrix *joints;
    float *channels;
    size_t joint_bytes, channel_bytes;
    int32_t dispatch_count;
    int32_t posed_on_cpu;
} posed_frame;

// It holds NaN, so whatever is left unwritten fails a comparison.
static inline posed_frame make_frame(snw_world *world) {
    enum { LEAST_BYTES = 16 };
    const snw_layout *layout = snw_world_layout(world);
    posed_frame frame = {.joint_bytes = (size_t)layout->matrix_count * sizeof(snw_matrix),
                         .channel_bytes = (size_t)layout->channel_count * sizeof(float)};
    frame.joint_bytes = frame.joint_bytes < LEAST_BYTES ? LEAST_BYTES : frame.joint_bytes;
    frame.channel_bytes = frame.channel_bytes < LEAST_BYTES ? LEAST_BYTES : frame.channel_bytes;
    frame.joints = memset(malloc(frame.joint_bytes), 0xFF, frame.joint_bytes);
    frame.channels = memset(malloc(frame.channel_bytes), 0xFF, frame.channel_bytes);
    return frame;
}

static inline void free_frame(posed_frame *frame) {
    free(frame->joints);
    free(frame->channels);
}

static inline void expect_within_limits(const snw_gpu_frame *written, const snw_gpu_limits *limits) {
    for (int32_t d = 0; limits && d < written->dispatch_count; d++) {
        const snw_gpu_dispatch *dispatch = &written->dispatches[d];
        const snw_gpu_window windows[] = {dispatch->programs, dispatch->joints, dispatch->channels};
        assert_in_range(dispatch->group_count, 1, limits->max_groups);
        for (int i = 0; i < COUNT(windows); i++) {
            assert_in_range(windows[i].size, 16, limits->max_buffer_bytes);
            assert_int_equal(windows[i].offset % 256, 0);
        }
    }
}

static inline void pose_on_gpu(snw_world *world, const snw_gpu_limits *limits, snw_programs_desc desc,
                               posed_frame *frame) {
    snw_error error;
    const snw_gpu_assets *assets = expect_made((void *)snw_world_gpu_assets(world, limits, &error), &error);
    desc.size = sizeof desc;
    desc.capacity = ((size_t)assets->most_program_bytes + 63) / 64 * 64;
    desc.programs = aligned_alloc(64, desc.capacity);
    const snw_gpu_frame *written;
    expect_ok(snw_world_write_programs(world, &desc, &written, &error));
    assert_true(written->size <= assets->most_program_bytes);
    expect_within_limits(written, limits);
    const host_buffer buffers[] = {{(void *)assets->bytes, assets->size},
                                   {desc.programs, (size_t)written->size},
                                   {frame->joints, frame->joint_bytes},
                                   {frame->channels, frame->channel_bytes}};
    if (written->dispatch_count > 0)
        device_run(written, buffers);
    frame->dispatch_count = written->dispatch_count;
    frame->posed_on_cpu = written->posed_on_cpu;
    free(desc.programs);
}

static inline void pose_on_cpu(snw_world *world, snw_frame_desc desc, const posed_frame *frame) {
    desc.size = sizeof desc;
    desc.joints = frame->joints;
    desc.joint_capacity = frame->joint_bytes / sizeof(snw_matrix);
    desc.channels = frame->channels;
    desc.channel_capacity = frame->channel_bytes / sizeof(float);
    expect_ok(snw_world_evaluate_frame(world, &desc));
}

// NaN is the largest of all.
static inline double larger(double a, double b) {
    return isnan(a) || a > b ? a : b;
}

// The farthest apart that two skinning matrices put the joint, and points 3 cm from it, as if the rig were 1.8 m.
static inline double gap_at_bind(const snw_skeleton_desc *rig, int32_t bind, const snw_matrix *a, const snw_matrix *b) {
    snw_matrix bound = snw_matrix_identity();
    snw_matrix_invert(&rig->binds[bind].inverse_bind, &bound);
    const float reach = 0.03f * rig->extent / 1.8f;
    const snw_vec3 offsets[] = {{0, 0, 0}, {reach, 0, 0}, {0, reach, 0}, {0, 0, reach}};
    double gap = 0;
    for (int i = 0; i < COUNT(offsets); i++) {
        snw_vec3 point = snw_vec3_add(snw_matrix_position(&bound), offsets[i]);
        gap = larger(gap, snw_vec3_distance(snw_matrix_point(a, point), snw_matrix_point(b, point)));
    }
    return gap * 1.8 / rig->extent;
}

// The largest over the layout's joints and channels.
static inline double gap_between(snw_world *world, const posed_frame *a, const posed_frame *b) {
    const snw_layout *layout = snw_world_layout(world);
    double gap = 0;
    for (int32_t r = 0; r < layout->range_count; r++) {
        const snw_range *range = &layout->ranges[r];
        const snw_skeleton_desc *rig = snw_skeleton_data(snw_model_data(snw_graph_data(range->graph)->model)->skeleton);
        for (int32_t i = 0; i < range->instance_count * range->matrix_stride; i++) {
            size_t at = (size_t)range->first_matrix + (size_t)i;
            gap = larger(gap, gap_at_bind(rig, i % range->matrix_stride, &a->joints[at], &b->joints[at]));
        }
    }
    for (size_t c = 0; c < layout->channel_count; c++)
        gap = larger(gap, fabs((double)a->channels[c] - b->channels[c]));
    return gap;
}

typedef struct comparison {
    double gap;
    int32_t dispatch_count;
    int32_t posed_on_cpu;
} comparison;

static inline comparison compare_frame(snw_world *world, const snw_gpu_limits *limits, float ahead) {
    posed_frame gpu = make_frame(world);
    posed_frame cpu = make_frame(world);
    pose_on_gpu(world, limits, (snw_programs_desc){.ahead = ahead}, &gpu);
    pose_on_cpu(world, (snw_frame_desc){.ahead = ahead}, &cpu);
    comparison result = {gap_between(world, &gpu, &cpu), gpu.dispatch_count, gpu.posed_on_cpu};
    free_frame(&gpu);
    free_frame(&cpu);
    return result;
}

#endif
