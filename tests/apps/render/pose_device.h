// A driver that runs shaders/poses.comp for test_gpu_poses.c, which is built once with each.
#ifndef TESTS_APPS_RENDER_POSE_DEVICE_H
#define TESTS_APPS_RENDER_POSE_DEVICE_H

#include "sinew/gpu.h"

enum { BUFFER_ASSETS, BUFFER_PROGRAMS, BUFFER_JOINTS, BUFFER_CHANNELS, BUFFER_COUNT };

typedef struct host_buffer {
    void *bytes;
    size_t size;
} host_buffer;

// Returns what is missing, or NULL.
const char *device_open(void);
void device_close(void);

// Uploads the buffers at just their sizes, runs a frame, and reads the joints and the channels back. Any complaint of
// the driver's, and any index that it sees out of bounds, fails the test.
void device_run(const snw_gpu_frame *frame, const host_buffer buffers[BUFFER_COUNT]);

#endif
