// OpenGL runs the shader's source, with a check on each index into a buffer.
#include "pose_device.h"

#include "render/context.h"
#include "support/support.h"

#include <epoxy/gl.h>

static const char checks[] = "#version 430\n"
                             "layout(std430, binding = 4) buffer Faults { uint faults; };\n"
                             "uint checked(uint index, int count) {\n"
                             "    if (index >= uint(count))\n"
                             "        faults = 1u;\n"
                             "    return index;\n"
                             "}\n"
                             "#define INDEX(array, index) checked(index, array.length())\n";

static render_context context;

const char *device_open(void) {
    static char source[1 << 16];
    static char log[1 << 12];
    if (!render_context_open(&context) || epoxy_gl_version() < 43)
        return "there is no OpenGL 4.3";
    FILE *file = fopen(SINEW_SOURCE_DIR "/shaders/poses.comp", "rb");
    if (!file || fread(source, 1, sizeof source - 1, file) == 0 || fclose(file) != 0)
        return "the shader cannot be read";
    const char *const sources[] = {checks, strchr(source, '\n')};
    GLuint program = glCreateShaderProgramv(GL_COMPUTE_SHADER, COUNT(sources), sources);
    GLint is_linked;
    glGetProgramiv(program, GL_LINK_STATUS, &is_linked);
    glGetProgramInfoLog(program, sizeof log, NULL, log);
    glUseProgram(program);
    return is_linked ? NULL : log;
}

void device_close(void) {
    render_context_close(&context);
}

static void read_back(GLuint buffer, host_buffer out) {
    glBindBuffer(GL_SHADER_STORAGE_BUFFER, buffer);
    glGetBufferSubData(GL_SHADER_STORAGE_BUFFER, 0, (GLsizeiptr)out.size, out.bytes);
}

void device_run(const snw_gpu_frame *frame, const host_buffer buffers[BUFFER_COUNT]) {
    uint32_t faults = 0;
    const host_buffer fault_buffer = {&faults, sizeof faults};
    GLuint names[BUFFER_COUNT + 1];
    glGenBuffers(COUNT(names), names);
    for (GLuint i = 0; i <= BUFFER_COUNT; i++) {
        const host_buffer *host = i < BUFFER_COUNT ? &buffers[i] : &fault_buffer;
        glBindBufferBase(GL_SHADER_STORAGE_BUFFER, i, names[i]);
        glBufferData(GL_SHADER_STORAGE_BUFFER, (GLsizeiptr)host->size, host->bytes, GL_DYNAMIC_COPY);
    }
    for (int32_t d = 0; d < frame->dispatch_count; d++) {
        const snw_gpu_dispatch *dispatch = &frame->dispatches[d];
        const snw_gpu_window windows[] = {{0}, dispatch->programs, dispatch->joints, dispatch->channels};
        for (GLuint i = BUFFER_PROGRAMS; i < BUFFER_COUNT; i++)
            glBindBufferRange(GL_SHADER_STORAGE_BUFFER, i, names[i], (GLintptr)windows[i].offset,
                              (GLsizeiptr)windows[i].size);
        glUniform4uiv(0, 1, dispatch->uniforms);
        glDispatchCompute(dispatch->group_count, 1, 1);
    }
    glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    read_back(names[BUFFER_JOINTS], buffers[BUFFER_JOINTS]);
    read_back(names[BUFFER_CHANNELS], buffers[BUFFER_CHANNELS]);
    read_back(names[BUFFER_COUNT], fault_buffer);
    glDeleteBuffers(COUNT(names), names);
    assert_int_equal(glGetError(), GL_NO_ERROR);
    if (faults)
        fail_msg("%s", "the shader went out of bounds");
}
