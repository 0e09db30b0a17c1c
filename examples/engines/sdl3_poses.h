// Fills the joint buffer with sinew's compute shader, in place of snw_world_evaluate and the upload of its matrices.
//
// It serves one world, whose graphs and libraries stay as they are. Its buffers must be within the default limits of
// snw_gpu_limits, since SDL binds each one whole.
#ifndef SDL3_POSES_H
#define SDL3_POSES_H

#include <sinew/sinew.h>

#include <SDL3/SDL.h>

#include "poses_spirv.h" // the build makes this from sinew's poses.comp

static struct {
    SDL_GPUComputePipeline *pipeline;
    SDL_GPUBuffer *assets, *programs, *channels;
    SDL_GPUTransferBuffer *staging;
    Uint32 capacity; // of the programs
} poser;

static SDL_GPUBuffer *make_pose_buffer(SDL_GPUDevice *device, SDL_GPUBufferUsageFlags usage, uint64_t size) {
    return SDL_CreateGPUBuffer(device, &(SDL_GPUBufferCreateInfo){usage, (Uint32)SDL_max(size, 16), 0});
}

static void send_staged(SDL_GPUCommandBuffer *commands, SDL_GPUBuffer *buffer, uint64_t size) {
    SDL_GPUCopyPass *copy = SDL_BeginGPUCopyPass(commands);
    SDL_UploadToGPUBuffer(copy, &(SDL_GPUTransferBufferLocation){poser.staging, 0},
                          &(SDL_GPUBufferRegion){buffer, 0, (Uint32)size}, true);
    SDL_EndGPUCopyPass(copy);
}

static bool create_poser(SDL_GPUDevice *device, SDL_GPUCommandBuffer *commands, snw_world *world) {
    snw_error error;
    const snw_gpu_assets *assets = snw_world_gpu_assets(world, NULL, &error);
    if (!assets)
        return SDL_SetError("%s", error.message);
    const SDL_GPUComputePipelineCreateInfo pipeline = {.code_size = sizeof poses_spirv,
                                                       .code = (const Uint8 *)poses_spirv,
                                                       .entrypoint = "main",
                                                       .format = SDL_GPU_SHADERFORMAT_SPIRV,
                                                       .num_readonly_storage_buffers = 2,
                                                       .num_readwrite_storage_buffers = 2,
                                                       .num_uniform_buffers = 1,
                                                       .threadcount_x = 64,
                                                       .threadcount_y = 1,
                                                       .threadcount_z = 1};
    poser.pipeline = SDL_CreateGPUComputePipeline(device, &pipeline);
    poser.capacity = (Uint32)assets->most_program_bytes;
    poser.assets = make_pose_buffer(device, SDL_GPU_BUFFERUSAGE_COMPUTE_STORAGE_READ, assets->size);
    poser.programs = make_pose_buffer(device, SDL_GPU_BUFFERUSAGE_COMPUTE_STORAGE_READ, poser.capacity);
    poser.channels = make_pose_buffer(device, SDL_GPU_BUFFERUSAGE_COMPUTE_STORAGE_WRITE,
                                      snw_world_layout(world)->channel_count * sizeof(float));
    Uint32 staging_size = SDL_max(poser.capacity, (Uint32)assets->size);
    poser.staging = SDL_CreateGPUTransferBuffer(device, &(SDL_GPUTransferBufferCreateInfo){.size = staging_size});
    if (!poser.pipeline || !poser.assets || !poser.programs || !poser.channels || !poser.staging)
        return false;
    SDL_memcpy(SDL_MapGPUTransferBuffer(device, poser.staging, false), assets->bytes, assets->size);
    SDL_UnmapGPUTransferBuffer(device, poser.staging);
    send_staged(commands, poser.assets, assets->size);
    return true;
}

// If it fails, SDL_GetError says why.
static bool pose_on_gpu(SDL_GPUDevice *device, snw_world *world, SDL_GPUBuffer *joints) {
    SDL_GPUCommandBuffer *commands = SDL_AcquireGPUCommandBuffer(device);
    if (!poser.pipeline && !create_poser(device, commands, world))
        return false;
    snw_error error;
    const snw_gpu_frame *frame;
    void *programs =
        SDL_MapGPUTransferBuffer(device, poser.staging, true); // cycled, as the GPU may be reading the last
    snw_status status = snw_world_write_programs(
        world, SNW_DESC(snw_programs_desc, .programs = programs, .capacity = poser.capacity), &frame, &error);
    SDL_UnmapGPUTransferBuffer(device, poser.staging);
    if (status != SNW_OK)
        return SDL_SetError("%s", error.message);
    send_staged(commands, poser.programs, frame->size);

    const SDL_GPUStorageBufferReadWriteBinding outputs[] = {{.buffer = joints}, {.buffer = poser.channels}};
    SDL_GPUComputePass *pass = SDL_BeginGPUComputePass(commands, NULL, 0, outputs, 2);
    SDL_BindGPUComputePipeline(pass, poser.pipeline);
    SDL_BindGPUComputeStorageBuffers(pass, 0, (SDL_GPUBuffer *[]){poser.assets, poser.programs}, 2);
    for (int32_t i = 0; i < frame->dispatch_count; i++) {
        const snw_gpu_dispatch *dispatch = &frame->dispatches[i];
        SDL_PushGPUComputeUniformData(commands, 0, dispatch->uniforms, sizeof dispatch->uniforms);
        SDL_DispatchGPUCompute(pass, dispatch->group_count, 1, 1);
    }
    SDL_EndGPUComputePass(pass);
    return SDL_SubmitGPUCommandBuffer(commands);
}

#endif
