// Filling the joint buffer with sinew's compute shader, from programs that the world writes.
#include "render/internal.h"

enum { BINDING_ASSETS, BINDING_PROGRAMS, BINDING_JOINTS, BINDING_CHANNELS };

bool gpu_poser_create(gpu_poser *poser, snw_error *error) {
    if (epoxy_gl_version() < 43)
        return render_fail(error, SNW_ERROR_UNSUPPORTED, "posing on the GPU needs OpenGL 4.3, which this driver lacks",
                           "");
    GLint groups;
    GLint64 bytes;
    glGetIntegeri_v(GL_MAX_COMPUTE_WORK_GROUP_COUNT, 0, &groups);
    glGetInteger64v(GL_MAX_SHADER_STORAGE_BLOCK_SIZE, &bytes);
    poser->limits = (snw_gpu_limits){
        .size = sizeof poser->limits, .max_groups = (uint32_t)groups, .max_buffer_bytes = (uint64_t)bytes};
    glGenBuffers(1, &poser->assets);
    glGenBuffers(1, &poser->programs);
    return gpu_pose_shader_create(&poser->shader, error);
}

void gpu_poser_destroy(gpu_poser *poser) {
    glDeleteProgram(poser->shader);
    glDeleteBuffers(1, &poser->assets);
    glDeleteBuffers(1, &poser->programs);
    *poser = (gpu_poser){0};
}

static bool upload_assets(gpu_poser *poser, snw_world *world, snw_error *error) {
    const snw_gpu_assets *assets = snw_world_gpu_assets(world, &poser->limits, error);
    if (!assets || assets->version == poser->uploaded.version)
        return assets != NULL;
    glBindBuffer(GL_SHADER_STORAGE_BUFFER, poser->assets);
    if (assets->clip_version == poser->uploaded.clip_version && assets->size <= poser->uploaded.size)
        glBufferSubData(GL_SHADER_STORAGE_BUFFER, (GLintptr)assets->clip_size,
                        (GLsizeiptr)(assets->size - assets->clip_size),
                        (const char *)assets->bytes + assets->clip_size);
    else
        glBufferData(GL_SHADER_STORAGE_BUFFER, (GLsizeiptr)assets->size, assets->bytes, GL_STATIC_DRAW);
    poser->uploaded = *assets;
    return true;
}

static snw_status write_programs(gpu_poser *poser, snw_world *world, const snw_gpu_frame **frame, snw_error *error) {
    glBindBuffer(GL_SHADER_STORAGE_BUFFER, poser->programs);
    glBufferData(GL_SHADER_STORAGE_BUFFER, (GLsizeiptr)poser->program_capacity, NULL, GL_STREAM_DRAW);
    snw_programs_desc desc = {.size = sizeof desc, .capacity = poser->program_capacity};
    desc.programs = glMapBufferRange(GL_SHADER_STORAGE_BUFFER, 0, (GLsizeiptr)desc.capacity,
                                     GL_MAP_WRITE_BIT | GL_MAP_INVALIDATE_BUFFER_BIT);
    snw_status status = desc.programs ? snw_world_write_programs(world, &desc, frame, error) : SNW_OK;
    if (desc.programs && glUnmapBuffer(GL_SHADER_STORAGE_BUFFER))
        return status;
    render_fail(error, SNW_ERROR_MEMORY, "the driver has no memory for the pose programs", "");
    return SNW_ERROR_MEMORY;
}

static void bind_window(GLuint binding, GLuint buffer, snw_gpu_window window) {
    glBindBufferRange(GL_SHADER_STORAGE_BUFFER, binding, buffer, (GLintptr)window.offset, (GLsizeiptr)window.size);
}

bool gpu_poser_run(gpu_poser *poser, snw_world *world, GLuint joints, GLuint channels, snw_error *error) {
    enum { LEAST_PROGRAM_BYTES = 1 << 16 };
    if (!upload_assets(poser, world, error))
        return false;
    if (poser->program_capacity == 0)
        poser->program_capacity = LEAST_PROGRAM_BYTES;
    const snw_gpu_frame *frame;
    snw_status status;
    while ((status = write_programs(poser, world, &frame, error)) == SNW_ERROR_FULL)
        poser->program_capacity = (size_t)(frame->size + frame->size / 2);
    if (status != SNW_OK)
        return false;
    poser->program_bytes = (size_t)frame->size;

    glUseProgram(poser->shader);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, BINDING_ASSETS, poser->assets);
    for (int32_t i = 0; i < frame->dispatch_count; i++) {
        const snw_gpu_dispatch *dispatch = &frame->dispatches[i];
        bind_window(BINDING_PROGRAMS, poser->programs, dispatch->programs);
        bind_window(BINDING_JOINTS, joints, dispatch->joints);
        bind_window(BINDING_CHANNELS, channels, dispatch->channels);
        glUniform4uiv(0, 1, dispatch->uniforms);
        glDispatchCompute(dispatch->group_count, 1, 1);
    }
    glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT | GL_TEXTURE_FETCH_BARRIER_BIT);
    return true;
}
