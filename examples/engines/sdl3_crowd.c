// sdl3_crowd FILE: draws a crowd of a character with SDL3's GPU API, in one instanced draw for each mesh.
#include <sinew/io.h>
#include <sinew/sinew.h>

#include <SDL3/SDL.h>
#include <SDL3/SDL_main.h>
#include <stb_image.h>

#include <stdlib.h>

#include "fragment_spirv.h" // the build makes these two from sdl3_crowd.glsl
#include "vertex_spirv.h"
#ifdef POSES_ON_GPU
#include "sdl3_poses.h"
#endif

enum { SIDE = 15, CROWD = SIDE * SIDE, WIDTH = 1280, HEIGHT = 720 };
enum { STORAGE = SDL_GPU_BUFFERUSAGE_GRAPHICS_STORAGE_READ | SDL_GPU_BUFFERUSAGE_COMPUTE_STORAGE_WRITE };

typedef struct part {
    SDL_GPUBuffer *vertices;
    SDL_GPUTextureSamplerBinding image;
} part;

static SDL_GPUDevice *gpu;
static SDL_GPUTransferBuffer *staging;

static void need(bool is_met, const char *reason) {
    if (!is_met) {
        SDL_Log("%s", reason ? reason : SDL_GetError());
        exit(1);
    }
}

static void *begin_upload(Uint32 size) {
    staging = SDL_CreateGPUTransferBuffer(gpu, &(SDL_GPUTransferBufferCreateInfo){.size = size});
    need(staging, NULL);
    return SDL_MapGPUTransferBuffer(gpu, staging, false);
}

// Sends what was written since begin_upload to a buffer, or else to a texture.
static void end_upload(const SDL_GPUBufferRegion *buffer, const SDL_GPUTextureRegion *texture) {
    SDL_UnmapGPUTransferBuffer(gpu, staging);
    SDL_GPUCommandBuffer *commands = SDL_AcquireGPUCommandBuffer(gpu);
    SDL_GPUCopyPass *copy = SDL_BeginGPUCopyPass(commands);
    if (buffer)
        SDL_UploadToGPUBuffer(copy, &(SDL_GPUTransferBufferLocation){staging, 0}, buffer, true);
    else
        SDL_UploadToGPUTexture(copy, &(SDL_GPUTextureTransferInfo){.transfer_buffer = staging}, texture, false);
    SDL_EndGPUCopyPass(copy);
    SDL_SubmitGPUCommandBuffer(commands);
    SDL_ReleaseGPUTransferBuffer(gpu, staging);
}

static SDL_GPUTexture *make_texture(SDL_GPUTextureFormat format, SDL_GPUTextureUsageFlags usage, Uint32 w, Uint32 h) {
    return SDL_CreateGPUTexture(gpu, &(SDL_GPUTextureCreateInfo){.format = format, usage, w, h, 1, .num_levels = 1});
}

// White, for a mesh with no image.
static SDL_GPUTextureSamplerBinding upload_image(const snw_image *image) {
    int w, h;
    void *pixels = image ? stbi_load_from_memory(image->bytes, (int)image->size, &w, &h, NULL, 4) : NULL;
    SDL_GPUTextureRegion all = {.w = pixels ? (Uint32)w : 1, .h = pixels ? (Uint32)h : 1, .d = 1};
    all.texture = make_texture(SDL_GPU_TEXTUREFORMAT_R8G8B8A8_UNORM, SDL_GPU_TEXTUREUSAGE_SAMPLER, all.w, all.h);
    Uint32 size = 4 * all.w * all.h;
    SDL_memcpy(begin_upload(size), pixels ? pixels : "\xFF\xFF\xFF\xFF", size);
    end_upload(NULL, &all);
    stbi_image_free(pixels);
    const SDL_GPUSamplerCreateInfo smooth = {.mag_filter = SDL_GPU_FILTER_LINEAR};
    return (SDL_GPUTextureSamplerBinding){all.texture, SDL_CreateGPUSampler(gpu, &smooth)};
}

static SDL_GPUBuffer *upload_mesh(const snw_mesh *mesh) {
    Uint32 size = (Uint32)((size_t)SDL_max(snw_mesh_data(mesh)->index_count, 1) * sizeof(snw_vertex));
    SDL_GPUBuffer *buffer = SDL_CreateGPUBuffer(gpu, &(SDL_GPUBufferCreateInfo){STORAGE, size, 0});
    snw_mesh_interleave(mesh, true, begin_upload(size));
    end_upload(&(SDL_GPUBufferRegion){buffer, 0, size}, NULL);
    return buffer;
}

static SDL_GPUGraphicsPipeline *make_pipeline(SDL_Window *window) {
    const SDL_GPUShaderCreateInfo vertex = {
        sizeof vertex_spirv,        (const Uint8 *)vertex_spirv, "main",
        SDL_GPU_SHADERFORMAT_SPIRV, SDL_GPU_SHADERSTAGE_VERTEX,  .num_storage_buffers = 2,
        .num_uniform_buffers = 2};
    const SDL_GPUShaderCreateInfo fragment = {
        sizeof fragment_spirv,      (const Uint8 *)fragment_spirv, "main",
        SDL_GPU_SHADERFORMAT_SPIRV, SDL_GPU_SHADERSTAGE_FRAGMENT,  .num_samplers = 1};
    const SDL_GPUColorTargetDescription screen = {.format = SDL_GetGPUSwapchainTextureFormat(gpu, window)};
    const SDL_GPUGraphicsPipelineCreateInfo pipeline = {
        .vertex_shader = SDL_CreateGPUShader(gpu, &vertex),
        .fragment_shader = SDL_CreateGPUShader(gpu, &fragment),
        .depth_stencil_state = {SDL_GPU_COMPAREOP_LESS, .enable_depth_test = true, .enable_depth_write = true},
        .target_info = {&screen, 1, SDL_GPU_TEXTUREFORMAT_D32_FLOAT, .has_depth_stencil_target = true}};
    return SDL_CreateGPUGraphicsPipeline(gpu, &pipeline);
}

static void draw_crowd(SDL_GPUCommandBuffer *commands, SDL_GPURenderPass *pass, const snw_range *range,
                       SDL_GPUBuffer *joints, const part *parts) {
    const snw_graph_info *info = snw_graph_data(range->graph);
    const snw_model_desc *model = snw_model_data(info->model);
    const float crowd[] = {(float)WIDTH / HEIGHT, (info->bounds.max.y - info->bounds.min.y) / 3, SIDE,
                           (float)range->matrix_stride};
    SDL_PushGPUVertexUniformData(commands, 0, crowd, sizeof crowd);
    for (int32_t i = 0; i < model->mesh_count; i++) {
        const snw_mesh_desc *mesh = snw_mesh_data(model->meshes[i]);
        SDL_PushGPUVertexUniformData(commands, 1, mesh->color, sizeof mesh->color);
        SDL_BindGPUVertexStorageBuffers(pass, 0, (SDL_GPUBuffer *[]){joints, parts[i].vertices}, 2);
        SDL_BindGPUFragmentSamplers(pass, 0, &parts[i].image, 1);
        if (snw_mesh_is_visible(model->meshes[i], NULL)) // at rest, as one draw serves the whole crowd
            SDL_DrawGPUPrimitives(pass, (Uint32)mesh->index_count, (Uint32)range->instance_count, 0, 0);
    }
}

int main(int argc, char **argv) {
    snw_error error = {.message = "usage: sdl3_crowd FILE"};
    snw_graph *graph = argc == 2 ? snw_graph_load(argv[1], NULL, &error) : NULL;
    snw_world *world = graph ? snw_world_create(SNW_DESC(snw_world_desc, .max_instances = CROWD), &error) : NULL;
    need(world && snw_world_register(world, graph, CROWD, &error) == SNW_OK, error.message);
    const snw_model_desc *model = snw_model_data(snw_graph_data(graph)->model);
    need(model->mesh_count > 0, "this file has no mesh to draw");
    for (int32_t i = 0; i < CROWD; i++) { // a bare model has a state for each clip
        snw_instance one = snw_spawn(world, graph, NULL);
        snw_play(world, one, i % snw_graph_data(graph)->state_count, 0);
        snw_seek(world, one, SNW_ALL_LAYERS, 0.37f * (float)i);
    }
    const snw_layout *layout = snw_world_layout(world);

    SDL_Window *window = SDL_CreateWindow("sinew", WIDTH, HEIGHT, 0);
    gpu = window ? SDL_CreateGPUDevice(SDL_GPU_SHADERFORMAT_SPIRV, false, NULL) : NULL;
    need(gpu && SDL_ClaimWindowForGPUDevice(gpu, window), NULL);
    SDL_GPUGraphicsPipeline *pipeline = make_pipeline(window);
    SDL_GPUDepthStencilTargetInfo depth = {.clear_depth = 1, .load_op = SDL_GPU_LOADOP_CLEAR};
    depth.texture =
        make_texture(SDL_GPU_TEXTUREFORMAT_D32_FLOAT, SDL_GPU_TEXTUREUSAGE_DEPTH_STENCIL_TARGET, WIDTH, HEIGHT);
    SDL_GPUBufferRegion joints = {.size = (Uint32)(layout->matrix_count * sizeof(snw_matrix))};
    joints.buffer = SDL_CreateGPUBuffer(gpu, &(SDL_GPUBufferCreateInfo){STORAGE, joints.size, 0});
    part *parts = SDL_calloc((size_t)model->mesh_count, sizeof *parts);
    need(pipeline && depth.texture && joints.buffer && parts, NULL);
    for (int32_t i = 0; i < model->mesh_count; i++) {
        int32_t texture = snw_mesh_data(model->meshes[i])->texture;
        parts[i] = (part){upload_mesh(model->meshes[i]), upload_image(texture ? &model->images[texture - 1] : NULL)};
    }

    for (Uint64 last = SDL_GetTicks(); !SDL_HasEvent(SDL_EVENT_QUIT);) {
        SDL_FlushEvents(SDL_EVENT_QUIT + 1, SDL_EVENT_LAST); // a game would read these
        SDL_PumpEvents();
        Uint64 now = SDL_GetTicks();
        snw_world_update(world, (float)(now - last) / 1000);
        last = now;
#ifdef POSES_ON_GPU
        need(pose_on_gpu(gpu, world, joints.buffer), NULL);
#else
        snw_world_evaluate(world, begin_upload(joints.size), (size_t)layout->matrix_count);
        end_upload(&joints, NULL);
#endif
        SDL_GPUCommandBuffer *commands = SDL_AcquireGPUCommandBuffer(gpu);
        SDL_GPUColorTargetInfo screen = {.clear_color = {0.8f, 0.85f, 0.9f, 1}, .load_op = SDL_GPU_LOADOP_CLEAR};
        need(SDL_WaitAndAcquireGPUSwapchainTexture(commands, window, &screen.texture, NULL, NULL), NULL);
        if (screen.texture) { // a minimised window has none
            SDL_GPURenderPass *pass = SDL_BeginGPURenderPass(commands, &screen, 1, &depth);
            SDL_BindGPUGraphicsPipeline(pass, pipeline);
            draw_crowd(commands, pass, &layout->ranges[0], joints.buffer, parts);
            SDL_EndGPURenderPass(pass);
        }
        SDL_SubmitGPUCommandBuffer(commands);
    }
    SDL_WaitForGPUIdle(gpu); // the system takes back the rest
    return 0;
}
