// sdl3_crowd FILE: draws a crowd of a character with SDL3's GPU API, in one instanced draw for each mesh.
#include <sinew/io.h>
#include <sinew/sinew.h>

#include <SDL3/SDL.h>
#include <SDL3/SDL_main.h>
#include <stb_image.h>

#include <stdlib.h>
#include <string.h>

#include "fragment_spirv.h" // the build makes these two from sdl3_crowd.glsl
#include "vertex_spirv.h"

enum { SIDE = 15, CROWD = SIDE * SIDE, WIDTH = 1280, HEIGHT = 720 };

typedef struct vertex {
    snw_vec3 position, normal;
    float uv[2];
    uint16_t binds[4];
    float weights[4];
} vertex;
typedef struct part {
    SDL_GPUBuffer *vertices;
    SDL_GPUTexture *texture;
} part;
typedef struct draw_uniforms {
    float color[4], aspect, spacing;
    int32_t side, matrix_stride;
} draw_uniforms;

static SDL_GPUDevice *gpu;

static void need(bool is_met, const char *reason) {
    if (!is_met) {
        SDL_Log("%s", reason ? reason : SDL_GetError());
        exit(1);
    }
}

static SDL_GPUTransferBuffer *make_staging(size_t size) {
    return SDL_CreateGPUTransferBuffer(gpu, &(SDL_GPUTransferBufferCreateInfo){.size = (Uint32)size});
}

static SDL_GPUTexture *make_texture(SDL_GPUTextureFormat format, SDL_GPUTextureUsageFlags usage, int width,
                                    int height) {
    return SDL_CreateGPUTexture(gpu, &(SDL_GPUTextureCreateInfo){.format = format,
                                                                 .usage = usage,
                                                                 .width = (Uint32)width,
                                                                 .height = (Uint32)height,
                                                                 .layer_count_or_depth = 1,
                                                                 .num_levels = 1});
}

// White, for a mesh with no image.
static SDL_GPUTexture *upload_image(SDL_GPUCopyPass *copy, const snw_image *image) {
    int width = 1, height = 1;
    stbi_uc *pixels = image ? stbi_load_from_memory(image->bytes, (int)image->size, &width, &height, NULL, 4) : NULL;
    size_t size = 4 * (size_t)width * (size_t)height;
    SDL_GPUTransferBuffer *staging = make_staging(size);
    memcpy(SDL_MapGPUTransferBuffer(gpu, staging, false), pixels ? (void *)pixels : "\xFF\xFF\xFF\xFF",
           pixels ? size : 4);
    SDL_UnmapGPUTransferBuffer(gpu, staging);
    SDL_GPUTexture *texture =
        make_texture(SDL_GPU_TEXTUREFORMAT_R8G8B8A8_UNORM, SDL_GPU_TEXTUREUSAGE_SAMPLER, width, height);
    SDL_UploadToGPUTexture(copy, &(SDL_GPUTextureTransferInfo){.transfer_buffer = staging},
                           &(SDL_GPUTextureRegion){.texture = texture, .w = (Uint32)width, .h = (Uint32)height, .d = 1},
                           false);
    SDL_ReleaseGPUTransferBuffer(gpu, staging);
    stbi_image_free(pixels);
    return texture;
}

// Three vertices for each triangle, each with its four heaviest influences.
static SDL_GPUBuffer *upload_mesh(SDL_GPUCopyPass *copy, const snw_mesh_desc *mesh) {
    Uint32 size = (Uint32)((size_t)(mesh->index_count + 1) * sizeof(vertex));
    SDL_GPUTransferBuffer *staging = make_staging(size);
    vertex *out = SDL_MapGPUTransferBuffer(gpu, staging, false);
    for (int32_t i = 0; i < mesh->index_count; i++) {
        size_t from = mesh->indices[i], first = from * (size_t)mesh->influence_count;
        const float *weights = &mesh->weights[first];
        out[i] = (vertex){.position = mesh->positions[from], .normal = mesh->normals[from]};
        if (mesh->uvs)
            memcpy(out[i].uv, &mesh->uvs[2 * from], sizeof out[i].uv);
        memcpy(out[i].binds, &mesh->binds[first], sizeof out[i].binds);
        for (int k = 0; k < 4; k++)
            out[i].weights[k] = weights[k] / (weights[0] + weights[1] + weights[2] + weights[3]);
    }
    SDL_UnmapGPUTransferBuffer(gpu, staging);
    SDL_GPUBuffer *buffer = SDL_CreateGPUBuffer(gpu, &(SDL_GPUBufferCreateInfo){SDL_GPU_BUFFERUSAGE_VERTEX, size, 0});
    SDL_UploadToGPUBuffer(copy, &(SDL_GPUTransferBufferLocation){staging, 0}, &(SDL_GPUBufferRegion){buffer, 0, size},
                          false);
    SDL_ReleaseGPUTransferBuffer(gpu, staging);
    return buffer;
}

static SDL_GPUGraphicsPipeline *make_pipeline(SDL_Window *window) {
    const SDL_GPUShaderCreateInfo vertex_stage = {
        sizeof vertex_spirv,        (const Uint8 *)vertex_spirv, "main",
        SDL_GPU_SHADERFORMAT_SPIRV, SDL_GPU_SHADERSTAGE_VERTEX,  .num_storage_buffers = 1,
        .num_uniform_buffers = 1};
    const SDL_GPUShaderCreateInfo fragment_stage = {
        sizeof fragment_spirv,      (const Uint8 *)fragment_spirv, "main",
        SDL_GPU_SHADERFORMAT_SPIRV, SDL_GPU_SHADERSTAGE_FRAGMENT,  .num_samplers = 1};
    const SDL_GPUVertexAttribute attributes[] = {{0, 0, SDL_GPU_VERTEXELEMENTFORMAT_FLOAT3, offsetof(vertex, position)},
                                                 {1, 0, SDL_GPU_VERTEXELEMENTFORMAT_FLOAT3, offsetof(vertex, normal)},
                                                 {2, 0, SDL_GPU_VERTEXELEMENTFORMAT_FLOAT2, offsetof(vertex, uv)},
                                                 {3, 0, SDL_GPU_VERTEXELEMENTFORMAT_USHORT4, offsetof(vertex, binds)},
                                                 {4, 0, SDL_GPU_VERTEXELEMENTFORMAT_FLOAT4, offsetof(vertex, weights)}};
    const SDL_GPUColorTargetDescription screen = {.format = SDL_GetGPUSwapchainTextureFormat(gpu, window)};
    const SDL_GPUGraphicsPipelineCreateInfo pipeline = {
        .vertex_shader = SDL_CreateGPUShader(gpu, &vertex_stage),
        .fragment_shader = SDL_CreateGPUShader(gpu, &fragment_stage),
        .vertex_input_state = {&(SDL_GPUVertexBufferDescription){.pitch = sizeof(vertex)}, 1, attributes, 5},
        .depth_stencil_state = {SDL_GPU_COMPAREOP_LESS, .enable_depth_test = true, .enable_depth_write = true},
        .target_info = {&screen, 1, SDL_GPU_TEXTUREFORMAT_D32_FLOAT, .has_depth_stencil_target = true}};
    return SDL_CreateGPUGraphicsPipeline(gpu, &pipeline);
}

static bool is_asked_to_quit(void) {
    for (SDL_Event event; SDL_PollEvent(&event);)
        if (event.type == SDL_EVENT_QUIT)
            return true;
    return false;
}

int main(int argc, char **argv) {
    snw_error error = {.message = "usage: sdl3_crowd FILE"};
    snw_graph *graph = argc == 2 ? snw_graph_load(argv[1], NULL, &error) : NULL;
    snw_world *world = graph ? snw_world_create(SNW_DESC(snw_world_desc, .max_instances = CROWD), &error) : NULL;
    need(world, error.message);
    const snw_graph_info *info = snw_graph_data(graph);
    const snw_model_desc *model = snw_model_data(info->model);
    need(model->mesh_count > 0, "this file has no mesh to draw");
    for (int32_t i = 0; i < CROWD; i++) { // a bare model has a state for each clip
        snw_instance one = snw_spawn(world, graph, &error);
        need(one.id, error.message);
        snw_play(world, one, i % info->state_count, 0);
        snw_seek(world, one, SNW_ALL_LAYERS, 0.37f * (float)i);
    }
    const snw_layout *layout = snw_world_layout(world);
    Uint32 joint_bytes = (Uint32)(layout->matrix_count * sizeof(snw_matrix));

    SDL_Window *window = SDL_CreateWindow("sinew", WIDTH, HEIGHT, 0);
    gpu = window ? SDL_CreateGPUDevice(SDL_GPU_SHADERFORMAT_SPIRV, false, NULL) : NULL;
    need(gpu && SDL_ClaimWindowForGPUDevice(gpu, window), NULL);
    SDL_GPUGraphicsPipeline *pipeline = make_pipeline(window);
    SDL_GPUSampler *sampler =
        SDL_CreateGPUSampler(gpu, &(SDL_GPUSamplerCreateInfo){.mag_filter = SDL_GPU_FILTER_LINEAR});
    SDL_GPUTexture *depth =
        make_texture(SDL_GPU_TEXTUREFORMAT_D32_FLOAT, SDL_GPU_TEXTUREUSAGE_DEPTH_STENCIL_TARGET, WIDTH, HEIGHT);
    SDL_GPUTransferBuffer *staging = make_staging(joint_bytes);
    SDL_GPUBuffer *joints =
        SDL_CreateGPUBuffer(gpu, &(SDL_GPUBufferCreateInfo){SDL_GPU_BUFFERUSAGE_GRAPHICS_STORAGE_READ, joint_bytes, 0});
    part *parts = calloc((size_t)model->mesh_count, sizeof *parts);
    need(pipeline && sampler && depth && staging && joints && parts, NULL);

    Uint64 last = SDL_GetTicks();
    while (!is_asked_to_quit()) {
        Uint64 now = SDL_GetTicks();
        snw_world_update(world, (float)(now - last) / 1000);
        last = now;
        // sinew writes straight into the mapped buffer. SDL cycles it, so the GPU's last frame is not disturbed.
        snw_world_evaluate(world, SDL_MapGPUTransferBuffer(gpu, staging, true), (size_t)layout->matrix_count);
        SDL_UnmapGPUTransferBuffer(gpu, staging);
        SDL_GPUCommandBuffer *commands = SDL_AcquireGPUCommandBuffer(gpu);
        SDL_GPUCopyPass *copy = SDL_BeginGPUCopyPass(commands);
        SDL_UploadToGPUBuffer(copy, &(SDL_GPUTransferBufferLocation){staging, 0},
                              &(SDL_GPUBufferRegion){joints, 0, joint_bytes}, true);
        for (int32_t i = 0; i < model->mesh_count && !parts[i].vertices; i++) { // in the first frame
            const snw_mesh_desc *mesh = snw_mesh_data(model->meshes[i]);
            parts[i].vertices = upload_mesh(copy, mesh);
            parts[i].texture = upload_image(copy, mesh->texture ? &model->images[mesh->texture - 1] : NULL);
        }
        SDL_EndGPUCopyPass(copy);

        SDL_GPUColorTargetInfo screen = {.clear_color = {0.8f, 0.85f, 0.9f, 1}, .load_op = SDL_GPU_LOADOP_CLEAR};
        SDL_GPUDepthStencilTargetInfo depths = {.texture = depth, .clear_depth = 1, .load_op = SDL_GPU_LOADOP_CLEAR};
        need(SDL_WaitAndAcquireGPUSwapchainTexture(commands, window, &screen.texture, NULL, NULL), NULL);
        if (screen.texture) { // a minimised window has none
            SDL_GPURenderPass *pass = SDL_BeginGPURenderPass(commands, &screen, 1, &depths);
            SDL_BindGPUGraphicsPipeline(pass, pipeline);
            SDL_BindGPUVertexStorageBuffers(pass, 0, &joints, 1);
            draw_uniforms draw = {.aspect = (float)WIDTH / HEIGHT,
                                  .spacing = (info->bounds.max.y - info->bounds.min.y) / 3,
                                  .side = SIDE,
                                  .matrix_stride = layout->ranges[0].matrix_stride};
            for (int32_t i = 0; i < model->mesh_count; i++) {
                const snw_mesh_desc *mesh = snw_mesh_data(model->meshes[i]);
                if (!snw_mesh_is_visible(model->meshes[i], NULL)) // at rest, as one draw serves the whole crowd
                    continue;
                memcpy(draw.color, mesh->color, sizeof draw.color);
                SDL_PushGPUVertexUniformData(commands, 0, &draw, sizeof draw);
                SDL_BindGPUVertexBuffers(pass, 0, &(SDL_GPUBufferBinding){parts[i].vertices, 0}, 1);
                SDL_BindGPUFragmentSamplers(pass, 0, &(SDL_GPUTextureSamplerBinding){parts[i].texture, sampler}, 1);
                SDL_DrawGPUPrimitives(pass, (Uint32)mesh->index_count, (Uint32)layout->ranges[0].instance_count, 0, 0);
            }
            SDL_EndGPURenderPass(pass);
        }
        SDL_SubmitGPUCommandBuffer(commands);
    }
    SDL_WaitForGPUIdle(gpu); // the system takes back the rest
    free(parts);
    snw_world_destroy(world);
    snw_graph_destroy(graph);
    return 0;
}
